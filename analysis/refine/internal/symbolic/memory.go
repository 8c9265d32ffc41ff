package symbolic

import (
	"slices"

	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
)

// A memory is a history of writes, newest first. nil is the initial memory.
// Reading walks the history, so the solver needs no theory of arrays.
type memory struct {
	step   step
	before *memory

	at    location // of a write, or the start of the object whose lifetime changes
	cells []cell   // of a write

	when *smt.Term // of a join: whether to take then and not before
	then *memory

	clock *smt.Term // of a call
}

type step uint8

const (
	writeStep step = iota
	joinStep
	callStep  // anything that a callee can see may have changed
	birthStep // the object is alive and undef
	deathStep // the object is dead and poison
)

// A location is a byte's place.
type location struct{ object, address *smt.Term }

func (l location) plus(n int) location {
	return location{l.object, l.address.Add(l.address.Like(uint64(n)))}
}

// A cell is a byte of memory: a lane of 8 bits that always has a provenance.
// That of an integer's bytes is wild.
type cell = lane

type cellKey struct {
	memory *memory
	at     location
}

func (w *world) plainCell(bits, poison *smt.Term) cell {
	return cell{bits: bits, poison: poison, object: w.objectID(wildObject)}
}

func (e *execution) undefCell(origin *smt.Term) cell {
	return e.plainCell(e.choose(roleUndef, origin, e.Uint(8, 0)), e.no)
}

// read returns one byte of a memory.
func (e *execution) read(m *memory, at location) cell {
	e.Charge(1)
	if c, x, y, ok := at.object.Branches(); ok && e.mayBeConstant(at.object) {
		return pickLane(c, e.read(m, location{x, at.address}), e.read(m, location{y, at.address}))
	}
	if o := e.objects.byID[at.object]; o != nil && o.readOnly {
		return e.constantCell(o, at)
	}
	return e.replay(m, at)
}

func (w *world) mayBeConstant(id *smt.Term) bool {
	return !w.perObject(id, func(o *object) *smt.Term { return w.Bool(o.readOnly) }, func(*smt.Term) *smt.Term { return w.no }).IsZero()
}

func (e *execution) replay(m *memory, at location) cell {
	key := cellKey{m, at}
	c, ok := e.cells[key]
	if !ok {
		c = e.undo(m, at)
		e.cells[key] = c
	}
	return c
}

// undo returns a byte in terms of the memory before the last step.
func (e *execution) undo(m *memory, at location) cell {
	if m == nil {
		e.reads = append(e.reads, at)
		return e.unknownCell(nil, at)
	}
	var hit *smt.Term
	var c cell
	switch m.step {
	case joinStep:
		return pickLane(m.when, e.replay(m.then, at), e.replay(m.before, at))
	case callStep:
		if hit = isIn(at.object, visibleBits); !hit.IsZero() {
			c = e.unknownCell(m.clock, at)
		}
	case writeStep:
		if hit = at.object.Eq(m.at.object); !hit.IsZero() {
			offset := at.address.Sub(m.at.address)
			hit, c = hit.And(offset.Ult(offset.Like(uint64(len(m.cells))))), index(m.cells, offset)
		}
	default:
		if hit = at.object.Eq(m.at.object); !hit.IsZero() {
			c = e.undefCell(at.address).poisonIf(e.Bool(m.step == deathStep))
		}
	}
	switch {
	case hit.IsOnes():
		return c
	case hit.IsZero():
		return e.replay(m.before, at)
	}
	return pickLane(hit, c, e.replay(m.before, at))
}

// index returns the cell at an offset, or any of them if there is none.
func index(cells []cell, offset *smt.Term) cell {
	if n, ok := offset.Value(); ok {
		return cells[n.Limited(len(cells)-1)]
	}
	for bit := 0; len(cells) > 1; bit++ {
		var picked []cell
		for pair := range slices.Chunk(cells, 2) {
			picked = append(picked, pickLane(offset.Bit(bit), pair[len(pair)-1], pair[0]))
		}
		cells = picked
	}
	return cells[0]
}

// unknownCell returns a byte of the initial memory, or with a clock, of that which a call leaves.
func (e *execution) unknownCell(clock *smt.Term, at location) cell {
	c, undef := e.unknownContents(clock, at)
	plain := e.undefIf(undef, lane{bits: c.bits, poison: c.poison})
	c.bits = plain.bits
	return c
}

func (w *world) unknownContents(clock *smt.Term, at location) (c cell, undef *smt.Term) {
	args, width := []*smt.Term{at.object, at.address}, foreignBits
	if clock != nil {
		args, width = append(args, clock), visibleBits
	}
	c = cell{
		bits: w.Apply("byte", 8, args...), poison: w.Apply("poison byte", 1, args...),
		object: w.Apply("provenance", width, args...).Resize(objectBits, false),
	}
	if undef = w.no; w.undefInputs {
		w.usesUndefInput = true
		undef = w.Apply("undef byte", 1, args...)
	}
	return c, undef
}

// constantCell returns a byte of a read-only global.
func (e *execution) constantCell(o *object, at location) cell {
	const maxSize = 1024
	g := e.globals[o]
	if g == nil || !g.HasDefinitiveInit() || g.ValueType().Size() > maxSize || g.ValueType().Size() == 0 {
		e.inexact("the contents of " + o.name)
		if g != nil && g.HasDefinitiveInit() {
			e.promises.add("the contents of "+o.name, identity(g.Init()))
		}
		return e.unknownCell(nil, at)
	}
	if e.initializers[o] == nil {
		e.initializers[o] = e.initializer(g.Init())
	}
	return index(e.initializers[o], at.address.Sub(o.base))
}

// initializer returns the bytes of a constant, whose padding is zero.
func (e *execution) initializer(c *ir.Value) []cell {
	t := c.Type()
	cells := slices.Repeat([]cell{e.plainCell(e.Uint(8, 0), e.no)}, int(t.Size()))
	switch {
	case t.Size() == 0:
	case !t.IsAggregate():
		copy(cells, e.toCells(e.constant(c), t))
	default:
		for i := range t.Len() {
			copy(cells[t.Offset(i):], e.initializer(c.Elem(i)))
		}
	}
	return cells
}

// isLive returns whether an object is neither freed nor outside its lifetime.
func (e *execution) isLive(m *memory, id *smt.Term) *smt.Term {
	done := map[*memory]*smt.Term{nil: e.yes}
	var walk func(m *memory) *smt.Term
	walk = func(m *memory) *smt.Term {
		if done[m] != nil {
			return done[m]
		}
		e.Charge(1)
		live := walk(m.before)
		switch {
		case m.step == joinStep:
			live = m.when.Ite(walk(m.then), live)
		case m.step == birthStep || m.step == deathStep:
			live = id.Eq(m.at.object).Ite(e.Bool(m.step == birthStep), live)
		case m.step == callStep:
			freed := e.Apply("frees any", 1, m.clock).And(e.Apply("frees", 1, m.clock, id))
			live = live.And(e.canBeFreed(id).And(freed).Not())
		}
		done[m] = live
		return live
	}
	return walk(m)
}

func (w *world) canBeFreed(id *smt.Term) *smt.Term {
	return w.perObject(id, func(*object) *smt.Term { return w.no }, func(id *smt.Term) *smt.Term {
		freeable := isIn(id, foreignBits)
		for _, other := range w.objects.unfreeable {
			freeable = freeable.And(id.Ne(other))
		}
		for _, o := range w.objects.all {
			w.doubtIf(freeable.And(id.Eq(o.id)), "a global that is freed")
		}
		return freeable
	})
}

// changes lists where the memories may differ from what the last call left.
func (w *world) changes(histories ...*memory) []location {
	var changed []location
	seenStep, seenPlace := map[*memory]bool{nil: true}, map[location]bool{}
	add := func(at location) {
		if !seenPlace[at] && !isIn(at.object, visibleBits).IsZero() {
			seenPlace[at], changed = true, append(changed, at)
		}
	}
	for len(histories) > 0 {
		m := histories[len(histories)-1]
		if histories = histories[:len(histories)-1]; seenStep[m] || m.step == callStep {
			continue
		}
		w.Charge(1)
		seenStep[m], histories = true, append(histories, m.before, m.then)
		for i := range m.cells {
			add(m.at.plus(i))
		}
		if m.step == birthStep || m.step == deathStep {
			add(location{m.at.object, w.Apply("some address", m.at.address.Width())})
		}
	}
	return changed
}
