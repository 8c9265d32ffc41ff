package symbolic

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/analysis/refine/internal/witness"
	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// An object's ID says by its high bits who can point to it, so that most
// questions of aliasing are settled as the terms are made.
const (
	objectBits  = 12
	visibleBits = 11 // IDs that a callee can know
	foreignBits = 10 // IDs that an argument or the initial memory can hold

	nullObject     = 0
	guardedObjects = 1 << 9 // globals that are constant or local to the module
	sharedLocals   = 1 << foreignBits
	privateLocals  = 1 << visibleBits
	wildObject     = 1<<objectBits - 1 // the provenance of a pointer made from an integer
	maxObjects     = guardedObjects - 1
)

// An object is a global, an alloca or the copy that a byval parameter points to.
type object struct {
	id            *smt.Term
	name          string
	base, size    *smt.Term
	align         ir.Align
	facts         *smt.Term // about its base and size
	readOnly      bool
	mayShareSpace bool // with another object: it has lifetime markers, or its address means nothing
}

// An objectTable has the objects that the functions name, and the terms that
// stand for objects that they do not.
type objectTable struct {
	all             []*object
	byID            map[*smt.Term]*object
	byKey           map[string]*object
	unknown         []*smt.Term
	unfreeable      []*smt.Term
	addressesMatter bool
}

func (w *world) objectID(id uint64) *smt.Term { return w.Uint(objectBits, id) }

func (w *world) address(n uint64) *smt.Term { return w.Uint(w.layout.PointerWidth(0), n) }

func (o *object) pointer(w *world) lane { return lane{bits: o.base, poison: w.no, object: o.id} }

// isIn returns whether an object's ID has no more than so many bits.
func isIn(id *smt.Term, width int) *smt.Term { return id.Extract(width, objectBits-width).Is(0) }

// foreignObject returns the provenance of a pointer from outside. Passes may
// assume that such a pointer leaves guarded globals alone, and that null is null.
func (w *world) foreignObject(id, address *smt.Term) *smt.Term {
	id = id.Resize(objectBits, false)
	guarded := id.And(w.objectID(guardedObjects)).Is(0).Not()
	w.doubtIf(guarded.Or(address.Is(0).And(id.Is(nullObject).Not())), "a pointer from outside with unusual provenance")
	return id
}

// pointerFrom returns a pointer, which has no provenance if it is the integer 0.
func (w *world) pointerFrom(address, id *smt.Term) lane {
	return lane{bits: address, poison: w.no, object: id.Is(wildObject).And(address.Is(0)).Ite(w.objectID(nullObject), id)}
}

// newObject adds an object of a class, whose base and size are not known yet.
func (w *world) newObject(key, name string, class uint64) *object {
	t := &w.objects
	if len(t.all) == maxObjects {
		unsupported("more than %d objects", maxObjects)
	}
	if t.byKey == nil {
		t.byKey, t.byID = map[string]*object{}, map[*smt.Term]*object{}
	}
	o := &object{id: w.objectID(class + uint64(len(t.all)) + 1), name: name, align: 1, facts: w.yes}
	o.base, o.size = w.unknownBase(o.id), w.unknownSize(o.id)
	t.all, t.byKey[key], t.byID[o.id] = append(t.all, o), o, o
	return o
}

func (w *world) unknownBase(id *smt.Term) *smt.Term {
	return w.Apply("base", w.layout.PointerWidth(0), id)
}

func (w *world) unknownSize(id *smt.Term) *smt.Term {
	return w.Apply("size", w.layout.PointerWidth(0), id)
}

// sizeTerm returns a size as a term, if the address space has room for it.
func (w *world) sizeTerm(size uint64) *smt.Term {
	if bits.Len64(size) > w.layout.PointerWidth(0)-4 {
		unsupported("an object of %d bytes", size)
	}
	return w.address(size)
}

// global returns the object of a global, which both functions know by its name.
func (e *execution) global(g *ir.Global) *object {
	name, isVar := witness.GlobalName(g), g.Value().Op() == ir.OpVariable
	key := name
	switch {
	case g.Linkage == ir.ExternWeak:
		unsupported("the extern_weak global %s", name)
	case g.Name() == "":
		key = fmt.Sprintf("%p", g)
	}
	readOnly := g.Constant || !isVar
	o := e.objects.byKey[key]
	if o == nil {
		var class uint64
		if readOnly || g.Linkage.IsLocal() {
			class = guardedObjects
		}
		o = e.newObject(key, name, class)
		o.readOnly, o.mayShareSpace = readOnly, g.UnnamedAddr != ir.AddrMatters || !isVar
		if size := e.sizeTerm(g.ValueType().Size()); g.IsDeclaration() || g.IsInterposable() || !isVar {
			o.facts = size.Ule(o.size)
		} else {
			o.size = size
		}
	}
	if size, known := o.size.Value(); o.readOnly != readOnly || known && size.Uint64() != g.ValueType().Size() {
		unsupported("the global %s, which differs between the modules", name)
	}
	o.align = max(o.align, g.PlacedAlign())
	e.globals[o] = g
	return o
}

// A localKey is what the allocas of the two functions are paired by, with their order.
type localKey struct {
	size   uint64
	shared bool
}

// local returns a new stack object. The source may put its objects anywhere, so
// it is taken to put each where the target puts the like one.
func (e *execution) local(name string, size uint64, align ir.Align, shared bool) *object {
	kind := localKey{size, shared}
	e.locals[kind]++
	key := fmt.Sprint(kind, e.locals[kind])
	o := e.objects.byKey[key]
	switch {
	case o != nil && o.align <= align && (shared || o.align == align):
	case shared:
		e.inexact("the address of a local variable")
		o = e.newObject(key, name, sharedLocals)
	default: // nothing can tell where it is
		o = e.newObject(key, name, privateLocals)
		o.base = e.sizeTerm(uint64(align))
	}
	o.size, o.align = e.sizeTerm(size), align
	return o
}

// perObject computes a property for each object that id may be, and picks among them.
func (w *world) perObject(id *smt.Term, known func(*object) *smt.Term, unknown func(id *smt.Term) *smt.Term) *smt.Term {
	done := map[*smt.Term]*smt.Term{}
	var visit func(id *smt.Term) *smt.Term
	visit = func(id *smt.Term) *smt.Term {
		if done[id] == nil {
			if c, x, y, ok := id.Branches(); ok {
				done[id] = c.Ite(visit(x), visit(y))
			} else if o := w.objects.byID[id]; o != nil {
				done[id] = known(o)
			} else {
				done[id] = unknown(id)
			}
		}
		return done[id]
	}
	return visit(id)
}

// extent returns the base and size of an object.
func (w *world) extent(id *smt.Term) (base, size *smt.Term) {
	base = w.perObject(id, func(o *object) *smt.Term { return o.base }, func(id *smt.Term) *smt.Term {
		base, _ := w.unknownExtent(id)
		return base
	})
	size = w.perObject(id, func(o *object) *smt.Term { return o.size }, func(id *smt.Term) *smt.Term {
		_, size := w.unknownExtent(id)
		return size
	})
	return base, size
}

func (w *world) unknownExtent(id *smt.Term) (base, size *smt.Term) {
	if id.IsZero() {
		return w.address(0), w.address(0)
	}
	if usual := w.settle(id); !slices.Contains(w.objects.unknown, usual) {
		w.objects.unknown = append(w.objects.unknown, usual)
	}
	base, size = w.unknownBase(id), w.unknownSize(id)
	if id.IsMarked() { // each use is another term, of which no facts are stated
		exists := id.Is(nullObject).Not()
		usable := exists.And(isProper(base, size))
		return usable.Ite(base, exists.Resize(base.Width(), false)), usable.Ite(size, w.address(0))
	}
	return base, size
}

func isProper(base, size *smt.Term) *smt.Term {
	return base.Is(0).Not().And(size.Sign().Not()).And(size.Ule(base.Not()))
}

// holds returns whether n bytes at p are within its object.
func (w *world) holds(p lane, n *smt.Term) *smt.Term {
	base, size := w.extent(p.object)
	return n.Ule(size).And(p.bits.Sub(base).Ule(size.Sub(n)))
}

func (w *world) isWritable(id *smt.Term) *smt.Term {
	return w.perObject(id, func(o *object) *smt.Term { return w.Bool(!o.readOnly) }, w.unknownWritable)
}

func (w *world) unknownWritable(id *smt.Term) *smt.Term { return w.Apply("writable", 1, id) }

func (w *world) isAligned(address *smt.Term, align ir.Align) *smt.Term {
	if align <= 1 {
		return w.yes
	}
	return address.Extract(0, min(bits.TrailingZeros64(uint64(align)), address.Width())).Is(0)
}

// facts returns what is true of all objects: they do not hold null, wrap around or overlap.
func (w *world) facts() *smt.Term {
	t, facts := &w.objects, w.yes
	var placed []*object
	for _, o := range t.all {
		facts = facts.And(o.facts).And(isProper(o.base, o.size)).And(w.isAligned(o.base, o.align))
		if len(t.unknown) > 0 {
			facts = facts.And(w.unknownBase(o.id).Eq(o.base)).And(w.unknownSize(o.id).Eq(o.size)).
				And(w.unknownWritable(o.id).Eq(w.Bool(!o.readOnly)))
		}
		if isIn(o.id, visibleBits).IsOnes() && t.addressesMatter {
			placed = append(placed, o)
			w.doubtIf(w.Bool(o.mayShareSpace), "objects that may have one address")
		}
	}
	for _, id := range t.unknown {
		o := &object{id: id, base: w.unknownBase(id), size: w.unknownSize(id)}
		facts = facts.And(id.Is(nullObject).Ite(o.base.Is(0).And(o.size.Is(0)), isProper(o.base, o.size)))
		if t.addressesMatter {
			placed = append(placed, o)
		}
	}
	return facts.And(w.apart(placed))
}

// apart returns that the objects do not overlap. One that is freed and one that
// is allocated later may, so that overlap is only doubted.
func (w *world) apart(objects []*object) *smt.Term {
	facts := w.yes
	for i, a := range objects {
		for _, b := range objects[:i] {
			disjoint := a.id.Eq(b.id).Or(a.base.Add(a.size).Ule(b.base)).Or(b.base.Add(b.size).Ule(a.base))
			switch {
			case a.mayShareSpace && b.mayShareSpace:
			case w.hasEvents && a.name == "":
				w.doubtIf(disjoint.Not(), "objects that may have one address")
			default:
				facts = facts.And(disjoint)
			}
		}
	}
	return facts
}

// gep encodes one lane of a getelementptr.
func (e *execution) gep(gep ir.GEP, operands []lane) lane {
	if gep.InRange() != nil {
		e.inexact("inrange")
	}
	p, width := operands[0], operands[0].bits.Width()
	poison, total, moves, outside := e.no, e.address(0), e.no, e.no
	inBounds := func() {
		outside = outside.Or(e.flagged(gep.Value, ir.InBounds, func() *smt.Term { return e.holds(p, e.address(0)).Not() }))
	}
	inBounds()
	for i, step := range gep.Steps() {
		if step.Scalable {
			unsupported("scalable vectors")
		}
		wide := operands[i].bits
		index, stride := wide.Resize(width, true), e.address(step.Stride)
		if step.Struct != nil {
			index, stride = e.address(step.Offset), e.address(1)
		}
		offset := index.Mul(stride)
		wraps := func(signed bool) *smt.Term {
			// The address is unsigned under either flag.
			next := p.bits.Resize(width+2, false).Add(offset.Resize(width+2, signed))
			return loses(wide, width, signed).Or(overflows(ir.OpMul, index, stride, signed)).
				Or(overflows(ir.OpAdd, total, offset, signed)).Or(loses(next, width, false))
		}
		if implied := gep.HasFlags(ir.InBounds) && wide.Width() <= width && isSmall(index) && isSmall(stride) && isSmall(total); !implied {
			poison = poison.Or(e.flagged(gep.Value, ir.NUSW, func() *smt.Term { return wraps(true) }))
		}
		poison = poison.Or(e.flagged(gep.Value, ir.NUW, func() *smt.Term { return wraps(false) }))
		p.bits, total, moves = p.bits.Add(offset), total.Add(offset), moves.Or(wide.Is(0).Not())
		inBounds()
	}
	if gep.HasFlags(ir.InBounds) {
		e.giveUpIf(moves.And(p.object.Is(wildObject)).And(p.poison.Not()), "a pointer made from an integer")
	}
	p.poison = poison.Or(moves.And(outside))
	return p
}

// isSmall reports whether n is a constant so near zero that products and sums of
// such cannot wrap, nor carry an address from within an object around into it.
func isSmall(n *smt.Term) bool {
	x, ok := n.Value()
	return ok && x.Abs().Ult(apint.OneBit(n.Width(), n.Width()/2-2))
}
