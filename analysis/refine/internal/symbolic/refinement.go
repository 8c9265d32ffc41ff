package symbolic

import (
	"slices"

	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
)

// A problem is the question whether one function refines another.
type problem struct {
	*world
	source, target *execution

	// The parts of the answer, for runs without undefined behavior.
	sameEvents, sameEnd, sameResult, sameMemory *smt.Term
	compared                                    []comparedByte // at the return

	facts *smt.Term
	// certain says that the target's run is one of the source's. possible also
	// holds wherever the model cannot tell.
	certain, possible *smt.Term
}

type comparedByte struct {
	at             location
	source, target cell
	refines        *smt.Term
}

func newProblem(source, target *ir.Function, undefInputs bool, budget int) *problem {
	w := newWorld(source, target, undefInputs, budget)
	p := &problem{world: w, source: execute(w, source)}
	p.target = execute(w, target)
	p.compareEvents()
	p.compareExits()
	same := p.sameEvents.And(p.sameEnd).And(p.sameResult).And(p.sameMemory)
	if same.IsMarked() && slices.ContainsFunc(p.source.made, func(c *choice) bool { return c.role >= roleFreeze }) {
		// A value that was chosen once is not refined by undef, which shows on a second look.
		same = same.And(w.rechoose(roleUndef)(same))
	}
	for _, key := range p.target.promises.made {
		if !p.source.promises.set[key] {
			p.unsure(w.yes, key.what+" in the target")
		}
	}
	p.facts = w.facts()
	refines := p.source.undefined.Or(p.target.undefined.Not().And(same))
	gaveUp := p.source.gaveUp.Or(p.target.gaveUp)
	p.certain = p.source.undefined.Or(refines.And(gaveUp.Not()))
	p.possible = refines.Or(gaveUp).Or(w.doubt)
	return p
}

// unsure notes that under a condition the comparison of the two runs tells nothing.
func (p *problem) unsure(when *smt.Term, what string) {
	p.target.reached = p.yes
	p.target.giveUpIf(when, what)
}

func (p *problem) compareEvents() {
	p.sameEvents = p.yes
	for _, t := range p.target.events {
		matched := p.no
		for _, s := range p.source.events {
			p.Charge(1)
			if together := s.reached.And(s.clock.Eq(t.clock)); s.kind == t.kind && !together.IsZero() {
				both := together.And(t.reached)
				matched = matched.Or(together.And(p.valueRefines(both, s.args, t.args)).And(p.memoryRefines(both, s.memory, t.memory, visibleBits)))
			}
		}
		p.sameEvents = p.sameEvents.And(t.reached.Implies(matched))
	}
}

func (p *problem) compareExits() {
	s, t := p.source.exit, p.target.exit
	p.sameEnd, p.sameResult, p.sameMemory, p.compared = p.yes, p.yes, p.yes, nil
	switch {
	case t == nil:
	case s == nil:
		p.sameEnd = t.reached.Not()
	default:
		both := s.reached.And(t.reached)
		p.sameEnd = t.reached.Implies(s.reached.And(s.clock.Eq(t.clock)))
		p.sameResult = t.reached.Implies(p.valueRefines(both, s.values[0], t.values[0]))
		p.sameMemory = t.reached.Implies(p.memoryRefines(both, s.memory, t.memory, foreignBits))
	}
}

func (p *problem) valueRefines(when *smt.Term, source, target value) *smt.Term {
	all := p.yes
	for i, s := range source {
		t := target[i]
		same := s.bits.Eq(t.bits)
		if s.object != nil {
			// Null may stand for any pointer that is equal to it.
			other := s.object.Ne(t.object).And(s.object.Is(nullObject).Not()).And(s.bits.Is(0).Not())
			wild := s.object.Is(wildObject).Or(t.object.Is(wildObject))
			p.doubtIf(when.And(same).And(other).And(wild), "the provenance of a pointer made from an integer")
			same = same.And(other.Not())
		}
		all = all.And(laneRefines(s, t, same))
	}
	return all
}

func laneRefines(source, target lane, same *smt.Term) *smt.Term {
	return source.poison.Or(target.poison.Not().And(same))
}

// memoryRefines compares the objects whose IDs have no more than so many bits.
func (p *problem) memoryRefines(when *smt.Term, source, target *memory, idBits int) *smt.Term {
	all := p.yes
	for _, at := range p.changes(source, target) {
		seen := isIn(at.object, idBits)
		if seen.IsZero() {
			continue
		}
		s, t := p.source.replay(source, at), p.target.replay(target, at)
		// Nothing may be assumed of the provenance of an integer's bytes, or of null's.
		kept := s.object.Eq(t.object).Or(s.object.Is(wildObject)).Or(s.object.Is(nullObject))
		p.doubtIf(when.And(kept.Not()).And(s.bits.Eq(t.bits)).And(t.object.Is(wildObject).Or(t.object.Is(nullObject))), "a pointer stored as an integer")
		refines := seen.Implies(laneRefines(s, t, s.bits.Eq(t.bits).And(kept)))
		p.compared = append(p.compared, comparedByte{at, s, t, refines})
		all = all.And(refines)
	}
	return all
}
