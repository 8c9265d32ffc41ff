package fold

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// constantMemory returns the contents of the constant global that the pointer
// is at a known offset from, or nil.
func constantMemory(pointer *ir.Value) (contents *ir.Value, offset int64) {
	if pointer == nil {
		return nil, 0
	}
	base, offset := pointer.StripOffsets(0)
	if g, ok := base.AsGlobal(); ok && g.Constant && g.HasDefinitiveInit() {
		return g.Init(), offset
	}
	return nil, 0
}

// Load folds a load of type t from a constant global. The pointer may be an
// instruction, if it adds a constant offset.
func Load(pointer *ir.Value, t *ir.Type) *ir.Value {
	contents, offset := constantMemory(pointer)
	switch {
	case contents == nil || !t.HasFixedSize():
		return nil
	case t.StoreSize() > 0 && (offset <= -int64(t.StoreSize()) || offset >= int64(contents.Type().Size())):
		return ir.Poison(t)
	}
	return LoadAt(contents, offset, t)
}

// LoadAt returns what a load of type t gives at an offset in memory that holds
// the constant c. It is nil unless the load lies wholly within c. Padding is read
// as zero.
func LoadAt(c *ir.Value, offset int64, t *ir.Type) *ir.Value {
	size := c.Type().StoreSize()
	if !c.IsConstant() || !c.Type().HasFixedSize() || !t.HasFixedSize() || uint64(offset) > size || t.StoreSize() > size-uint64(offset) {
		return nil
	}
	budget := maxElements
	return loadAt(c, uint64(offset), t, &budget)
}

func loadAt(c *ir.Value, offset uint64, t *ir.Type, budget *int) *ir.Value {
	if *budget--; *budget < 0 {
		return nil
	}
	c, offset = narrow(c, offset, t)
	from := c.Type()
	switch {
	case from == t:
		return c
	case t.Kind() == ir.TargetType || t.Kind() == ir.AMXType:
		return nil
	case c.IsPoison():
		return ir.Poison(t)
	case c.Op() == ir.OpUndef:
		return ir.Undef(t)
	case c.IsZero() && from.Bits()%8 == 0 && !t.IsAggregate():
		return ir.Zero(t)
	case t.IsAggregate() || eval.HasParts(t) && !c.IsPlainConstant():
		return build(t, func(i uint64) *ir.Value { return loadAt(c, offset+eval.PartOffset(t, i), t.ElemAt(i), budget) })
	case from.Bits() == t.Bits() && from.IsPointer() && t.IsInt() && from.AddrSpace() == 0:
		return Cast(ir.OpPtrToInt, 0, c, t)
	case from.Bits() == t.Bits() && from.IsInt() && t.IsPointer() && t.AddrSpace() == 0:
		return Cast(ir.OpIntToPtr, 0, c, t)
	case !hasImage(t):
		return nil
	}
	w := newWindow(offset, t.StoreSize())
	if !w.copy(c, 0) {
		return nil
	}
	width, bigEndian := int(t.Bits()), t.Module().Layout().BigEndian()
	read := func(plane []byte) apint.Int { return apint.FromBytes(width, plane, bigEndian) }
	return image{read(w.data), read(w.undef), read(w.poison)}.as(t)
}

// narrow descends to the smallest part of c that holds the whole load, but not below one of type t.
func narrow(c *ir.Value, offset uint64, t *ir.Type) (*ir.Value, uint64) {
	for from := c.Type(); from != t && eval.HasParts(from) && offset < from.StoreSize(); from = c.Type() {
		i := partAt(from, offset)
		part, rest := c.Elem(i), offset-eval.PartOffset(from, i)
		if part == nil || rest+t.StoreSize() > part.Type().StoreSize() {
			break
		}
		c, offset = part, rest
	}
	return c, offset
}

// partAt returns the last element of t that starts at or before an offset within t.
func partAt(t *ir.Type, offset uint64) uint64 {
	if t.IsStruct() {
		return uint64(t.FieldAt(offset))
	}
	return offset / eval.PartOffset(t, 1)
}

// A window is the image of some bytes of memory, from start on.
type window struct {
	start               uint64
	data, undef, poison []byte
}

func newWindow(start, n uint64) window {
	planes := make([]byte, 3*n)
	return window{start, planes[:n], planes[n : 2*n], planes[2*n:]}
}

// copy fills in the bytes of c, which lies at the offset, and reports whether they are known.
func (w window) copy(c *ir.Value, offset uint64) bool {
	t, end := c.Type(), w.start+uint64(len(w.data))
	switch {
	case offset+t.StoreSize() <= w.start || t.StoreSize() == 0:
		return true
	case eval.HasParts(t) && c.Op() != ir.OpConstExpr:
		for i := partAt(t, max(w.start, offset)-offset); i < t.Len() && offset+eval.PartOffset(t, i) < end; i++ {
			if !w.copy(c.Elem(i), offset+eval.PartOffset(t, i)) {
				return false
			}
		}
		return true
	}
	whole, ok := imageOf(c)
	if !ok || t.Bits()%8 != 0 {
		return false
	}
	paste := func(plane []byte, bits apint.Int) {
		first := max(w.start, offset)
		copy(plane[first-w.start:], bits.AppendBytes(nil, t.Module().Layout().BigEndian())[first-offset:])
	}
	paste(w.data, whole.data)
	paste(w.undef, whole.undef)
	paste(w.poison, whole.poison)
	return true
}

// Bytes returns the bytes from the pointer to the end of the array of i8, within
// a constant global, that it points into. Of an array of zeros, it returns at most 4096.
func Bytes(pointer *ir.Value) (string, bool) {
	c, signed := constantMemory(pointer)
	offset := uint64(signed)
	for c != nil && c.Type().IsAggregate() && offset < c.Type().Size() {
		t := c.Type()
		switch {
		case c.IsZero():
			return strings.Repeat("\x00", int(min(t.Size()-offset, maxElements))), true
		case c.Op() == ir.OpData && t.Elem().Bits() == 8:
			return c.Data()[offset:], true
		}
		i := partAt(t, offset)
		c, offset = c.Elem(i), offset-t.Offset(i)
	}
	return "", false
}

// String returns the C string, without its NUL, that the pointer points to in a constant global.
func String(pointer *ir.Value) (string, bool) {
	data, _ := Bytes(pointer)
	s, _, terminated := strings.Cut(data, "\x00")
	return s, terminated
}
