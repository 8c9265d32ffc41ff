package signature

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// Promote is argpromotion.
var Promote = pipeline.ModulePass{
	Name:        "argpromotion",
	Doc:         "Passes the values that a local function only loads through a pointer parameter in place of the pointer.",
	Run:         promote,
	UsesCallers: true,
}

// maxParts is how many parameters one may become.
const maxParts = 2

// A part is one value that is loaded through a parameter.
type part struct {
	offset int64
	typ    *ir.Type
	loads  []*ir.Value
	align  ir.Align // that a load which is sure to run has, or 0
}

func promote(c *pipeline.Context, m *ir.Module) (change pipeline.Change) {
	for _, f := range candidates(m) {
		if slices.ContainsFunc(f.calls, func(call ir.Call) bool { return !agree(call.Function(), f.Function) }) {
			continue
		}
		var p plan
		var parts []part // by new parameter
		firstEffect := firstEffectIn(f.Entry())
		for i, arg := range f.Args() {
			loaded := partsOf(arg, firstEffect)
			if loaded == nil {
				p.params, parts = append(p.params, newParam{old: i}), append(parts, part{})
				continue
			}
			c.Count("parameters promoted", 1)
			for _, one := range loaded {
				p.params, parts = append(p.params, newParam{i, one.typ}), append(parts, one)
			}
		}
		if slices.ContainsFunc(parts, func(one part) bool { return one.typ != nil }) {
			f.promote(p, parts)
			change = pipeline.ChangedInstructions
		}
	}
	return change
}

// agree reports whether a load means in the caller what it does in the callee, and both would pass a float
// in the same register.
func agree(caller, callee *ir.Function) bool {
	ours, theirs := caller.Attrs().Func(), callee.Attrs().Func()
	differs := func(key string) bool {
		x, _ := ours.Text(key)
		y, _ := theirs.Text(key)
		return x != y
	}
	return ours == theirs || caller.NullIsValid(0) == callee.NullIsValid(0) && !differs("target-features") && !differs("use-soft-float")
}

func (f candidate) promote(p plan, parts []part) {
	p.pass = func(call ir.Call, i int) *ir.Value {
		b, ptr := ir.Before(call.Value), call.Arg(p.params[i].old)
		if parts[i].offset != 0 {
			ptr = b.PtrAdd(ptr, ir.ConstInt(ptr.Type().IndexType(), parts[i].offset))
		}
		return b.Load(parts[i].typ, ptr).SetAlign(max(parts[i].align, 1))
	}
	old := f.apply(p)
	var eraser local.Eraser
	for i, one := range parts {
		for _, load := range one.loads {
			load.ReplaceAllUsesWith(f.Args()[i])
			eraser.Erase(load)
		}
	}
	retire(old...)
}

// firstEffectIn returns the first instruction of a block that may write, or after which it may not go on.
func firstEffectIn(b *ir.Block) *ir.Value {
	v := b.First()
	for v != b.Last() && v.AlwaysContinues() && !v.MayWrite() {
		v = v.Next()
	}
	return v
}

// partsOf returns what is loaded through an argument, if that is all that it is used for, and if loading it
// before the call is safe and gives the same.
func partsOf(arg, firstEffect *ir.Value) (parts []part) {
	if !arg.Type().IsPointer() {
		return nil
	}
	f, attrs := arg.Function(), arg.ArgAttrs()
	unchanging := attrs.Has(ir.AttrNoAlias) || attrs.Has(ir.AttrByVal) || !f.Memory().Overall().Writes()
	for _, load := range loadsThrough(arg) {
		base, offset := load.Operand(0).StripOffsets(0)
		isFirst := load.Block().IsEntry() && load.ComesBefore(firstEffect)
		t := load.Type()
		if base != arg || !isFirst && !unchanging || !t.IsInt() && !t.IsFloat() && !t.IsPointer() {
			return nil
		}
		i := slices.IndexFunc(parts, func(one part) bool { return one.offset == offset && one.typ == t })
		if i < 0 {
			i, parts = len(parts), append(parts, part{offset: offset, typ: t})
		}
		if len(parts) > maxParts {
			return nil
		}
		if parts[i].loads = append(parts[i].loads, load); isFirst {
			parts[i].align = max(parts[i].align, load.Align())
		}
	}
	size, orNull := arg.DereferenceableBytes()
	for i, one := range parts {
		if one.align == 0 && (orNull || one.offset < 0 || uint64(one.offset)+one.typ.StoreSize() > size) {
			return nil
		}
		if attrs.Has(ir.AttrByVal) { // the alignment was the copy's
			parts[i].align = 1
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.offset, b.offset) })
	return parts
}

// loadsThrough returns the simple loads from a pointer and from offsets of it, or nil if it has other uses.
func loadsThrough(ptr *ir.Value) (loads []*ir.Value) {
	for pointers := []*ir.Value{ptr}; len(pointers) > 0; pointers = pointers[1:] {
		for user := range pointers[0].Users() {
			if load, ok := user.AsLoad(); ok && load.IsSimple() {
				loads = append(loads, user)
			} else if user.Op() == ir.OpGEP {
				pointers = append(pointers, user)
			} else {
				return nil
			}
		}
	}
	return loads
}
