package trial

import (
	"fmt"
	"math/rand/v2"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/interp"
)

// The objects that pointers lead to.
const (
	objectSize   = 128
	objectAlign  = 16
	extraObjects = 6    // beyond those of the arguments
	maxFilled    = 1024 // the bytes of an object that get contents
)

// canMake reports whether there are inputs of type t.
func canMake(t *ir.Type) bool {
	const maxBytes, maxDepth = 4096, 8
	if t.Depth() > maxDepth || t.Size() > maxBytes || t.Len() > maxBytes {
		return false
	}
	for _, field := range t.Fields() {
		if !canMake(field) {
			return false
		}
	}
	if t.IsFixedVector() || t.IsArray() {
		return t.Elem().Size() > 0 && canMake(t.Elem())
	}
	return t.IsInt() || t.IsFloat() || t.IsPointer() || t.IsStruct() && t.IsSized()
}

func (r *run) newRegion(size uint64, attrs *ir.AttrSet) (*interp.Object, error) {
	o, err := r.machine.NewObject(fmt.Sprint("object ", len(r.regions)+1), size, max(objectAlign, ir.Align(attrs.Number(ir.AttrAlign))))
	if err == nil {
		r.regions = append(r.regions, &region{Object: o, attrs: attrs})
	}
	return o, err
}

func (r *run) makeInputs() error {
	random := r.random("inputs")
	for i, arg := range r.function.Args() {
		x, err := r.argument(random, arg.Type(), r.source.Args()[i].ArgAttrs())
		if err != nil {
			return err
		}
		r.args = append(r.args, x)
	}
	if !r.usesMemory {
		return nil
	}
	var unreached []*interp.Object
	for range extraObjects {
		o, err := r.newRegion(objectSize, nil)
		if err != nil {
			return err
		}
		unreached, r.shared = append(unreached, o), append(r.shared, o)
	}
	for _, g := range r.regions {
		if err := r.fill(random, g, &unreached); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) argument(random *rand.Rand, t *ir.Type, attrs *ir.AttrSet) (interp.Value, error) {
	if !canMake(t) {
		return interp.Value{}, fmt.Errorf("an argument of type %v", t)
	}
	alone := r.apart || attrs.Has(ir.AttrNoAlias) || attrs.PointeeType() != nil || attrs.Has(ir.AttrDeadOnReturn) ||
		attrs.Has(ir.AttrDeadOnUnwind) || attrs.Has(ir.AttrInitializes) || attrs.Has(ir.AttrSwiftError)
	if !t.IsPointer() || !alone && random.IntN(4) == 0 {
		return r.value(random, t, attrs.Has(ir.AttrNoUndef)), nil
	}
	size := max(objectSize, attrs.Number(ir.AttrDereferenceable), attrs.Number(ir.AttrDereferenceableOrNull))
	if pointee := attrs.PointeeType(); pointee != nil {
		size = max(size, pointee.Size())
	}
	o, err := r.newRegion(size, attrs)
	if err != nil {
		return interp.Value{}, err
	}
	if !alone {
		r.shared = append(r.shared, o)
	}
	return o.Pointer(t)
}

// fill gives a region contents, a word at a time, since nothing tells its type.
// A word may point to an object that is not reached yet.
func (r *run) fill(random *rand.Rand, g *region, unreached *[]*interp.Object) (err error) {
	m := r.function.Module()
	word, pointers := m.Ptr().IntPtrType(), random.IntN(4)
	for at := uint64(0); at < min(g.Size(), maxFilled) && err == nil; at += word.Size() {
		x := interp.Scalar(word, r.integer(random, word.Width()))
		switch {
		case at+word.Size() > g.Size():
			for ; at < g.Size() && err == nil; at++ {
				err = g.Store(at, interp.Scalar(m.Int(8), r.integer(random, 8)))
			}
			continue
		case random.IntN(3) >= pointers:
		case !r.apart:
			x = r.pointer(random, m.Ptr())
		case len(*unreached) > 0:
			if x, err = (*unreached)[0].Pointer(m.Ptr()); err != nil {
				return err
			}
			*unreached = (*unreached)[1:]
		}
		err = g.Store(at, x)
	}
	return err
}

// initGlobal gives a variable other contents than its initializer, in most runs.
func (r *run) initGlobal(o *interp.Object) {
	if o.IsReadOnly() {
		if g, _ := o.Site().AsGlobal(); !g.HasDefinitiveInit() {
			r.doubt = "the contents of " + o.String()
		}
		return
	}
	g := &region{Object: o}
	r.regions = append(r.regions, g)
	if global, _ := o.Site().AsGlobal(); global.Name() == "" || global.Linkage.IsLocal() && r.source.Module() != r.target.Module() {
		r.doubt = "the contents of " + o.String()
	}
	var err error
	if random := r.random(o); r.seed%4 != 0 {
		err = r.fill(random, g, new([]*interp.Object))
	}
	if err == nil {
		g.initial, err = o.Bytes()
	}
	if err != nil {
		r.doubt = err.Error()
	}
}

// value makes up a value of a type that canMake accepts.
func (r *run) value(random *rand.Rand, t *ir.Type, defined bool) interp.Value {
	if t.IsVector() || t.IsAggregate() {
		elems := make([]interp.Value, t.Len())
		for i := range elems {
			elems[i] = r.value(random, t.ElemAt(uint64(i)), defined)
		}
		return interp.Aggregate(t, elems)
	}
	switch odd := random.IntN(12); {
	case defined || r.seed < uint64(r.Trials/2): // plain counterexamples come first
	case odd == 0:
		return interp.Poison(t)
	case odd == 1 && !r.NoUndef:
		return interp.Undef(t)
	}
	switch {
	case t.IsPointer():
		return r.pointer(random, t)
	case t.IsFloat():
		return interp.Scalar(t, r.float(random, t.Format()).BitPattern())
	}
	return interp.Scalar(t, r.integer(random, t.Width()))
}

func (r *run) pointer(random *rand.Rand, t *ir.Type) interp.Value {
	if len(r.shared) == 0 || random.IntN(6) == 0 {
		return interp.Zero(t)
	}
	p, err := r.shared[random.IntN(len(r.shared))].Pointer(t)
	if err != nil {
		return interp.Zero(t)
	}
	return p.Offset([...]int64{0, 0, 0, 0, 4, 8, 16, 64}[random.IntN(8)])
}

func (p *plan) integer(random *rand.Rand, width int) apint.Int {
	near := apint.NewSigned(width, int64(random.IntN(3))-1)
	switch kind := random.IntN(8); {
	case kind == 0:
		return near
	case kind == 1:
		return apint.MinSigned(width).Add(near)
	case kind == 2:
		return apint.OneBit(width, random.IntN(width)).Add(near)
	case kind <= 4 && len(p.constants) > 0:
		c := p.constants[random.IntN(len(p.constants))]
		return c.SExt(max(width, c.Width())).Trunc(width).Add(near)
	case kind <= 6:
		return apint.New(width, random.Uint64N(10))
	}
	data := make([]byte, (width+7)/8)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return apint.FromBytes(width, data, false)
}

func (p *plan) float(random *rand.Rand, format apfloat.Format) apfloat.Float {
	if !format.HasArithmetic() {
		return apfloat.Zero(format)
	}
	special := [...]func(apfloat.Format) apfloat.Float{apfloat.Zero, apfloat.Inf, apfloat.NaN, apfloat.Largest, apfloat.Smallest, apfloat.SmallestNormal}
	x := apfloat.FromFloat64(format, float64(random.IntN(9))/2)
	if kind := random.IntN(2 * len(special)); kind < len(special) {
		x = special[kind](format)
	} else if kind%2 == 0 {
		x = apfloat.FromFloat64(format, random.ExpFloat64()).Ldexp(random.IntN(70) - 20)
	}
	if random.IntN(2) == 0 {
		return x.Neg()
	}
	return x
}
