package symbolic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/analysis/refine/internal/witness"
	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
)

// maxShownBytes bounds the initial memory in a counterexample.
const maxShownBytes = 32

// shown lists the terms whose values blame and explain need.
func (s *search) shown() []*smt.Term {
	terms := []*smt.Term{s.sameEvents, s.sameEnd, s.sameResult}
	for _, c := range slices.Concat(s.giveUps, s.doubts) {
		terms = append(terms, c.when)
	}
	for _, arg := range s.args {
		terms = slices.Concat(terms, arg.value.terms(), arg.undef)
	}
	for _, at := range s.reads[:min(len(s.reads), maxShownBytes)] {
		c, undef := s.unknownContents(nil, at)
		terms = append(terms, at.object, at.address, c.bits, c.poison, undef)
	}
	for _, b := range s.compared {
		terms = append(append(terms, b.at.object, b.at.address, b.refines), value{b.source, b.target}.terms()...)
	}
	for _, e := range []*execution{s.source, s.target} {
		if terms = append(terms, e.undefined); e.exit != nil {
			terms = append(append(terms, e.exit.reached), e.exit.values[0].terms()...)
		}
		for _, ev := range e.events {
			terms = append(append(terms, ev.reached), ev.args.terms()...)
		}
	}
	for i, t := range terms {
		terms[i] = s.strategies[0].Rewrite(t)
	}
	return terms
}

// A reading is a model, with the source making its likeliest choices.
type reading struct {
	*search
	model *smt.Model
}

func (r reading) of(t *smt.Term) *smt.Term { return r.model.Of(r.strategies[0].Rewrite(t)) }

func (r reading) holds(t *smt.Term) bool { return r.of(t).IsOnes() }

func (r reading) number(t *smt.Term) uint64 {
	x, _ := r.of(t).Value()
	return x.Uint64()
}

// blame names the limit of the model that a world runs into.
func (s *search) blame(model *smt.Model) string {
	always := slices.DeleteFunc(slices.Clone(s.doubts), func(c caveat) bool { return !c.when.IsOnes() })
	for _, c := range slices.Concat(s.giveUps, always, s.doubts) {
		if (reading{s, model}).holds(c.when) {
			return c.what
		}
	}
	return slices.Concat(s.giveUps, s.doubts, []caveat{{what: "a choice of the source"}})[0].what
}

func (s *search) explain(model *smt.Model) *witness.Counterexample {
	r := reading{s, model}
	c := &witness.Counterexample{Inputs: r.inputs(), Source: r.run(s.source), Target: r.run(s.target)}
	switch {
	case r.holds(s.target.undefined):
		c.Reason = witness.Undefined
	case !r.holds(s.sameEvents) || !r.holds(s.sameEnd):
		c.Reason = witness.Calls
	case !r.holds(s.sameResult):
		c.Reason = witness.Result
	default:
		c.Reason = "the target is less defined than the source"
		if i := slices.IndexFunc(s.compared, func(b comparedByte) bool { return !r.holds(b.refines) }); i >= 0 {
			b := s.compared[i]
			c.Reason = witness.Memory
			c.Source += fmt.Sprintf(", leaving %s at %s", r.cell(b.source), r.place(b.at))
			c.Target += fmt.Sprintf(", leaving %s at %s", r.cell(b.target), r.place(b.at))
		}
	}
	return c
}

func (r reading) inputs() []witness.Input {
	var inputs []witness.Input
	for i, arg := range r.source.function.Args() {
		inputs = append(inputs, witness.Input{Name: witness.ArgName(arg), Value: r.value(r.args[i].value, r.args[i].undef, arg.Type())})
	}
	for _, at := range r.reads[:min(len(r.reads), maxShownBytes)] {
		c, undef := r.unknownContents(nil, at)
		input := witness.Input{Name: "byte at " + r.place(at), Value: r.cell(c)}
		if r.holds(undef) && !r.holds(c.poison) {
			input.Value = "undef"
		}
		if !slices.Contains(inputs, input) && r.number(at.object) < sharedLocals {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

func (r reading) run(e *execution) string {
	var text string
	for _, ev := range e.events {
		if r.holds(ev.reached) {
			text += fmt.Sprintf("calls %s(%s), then ", ev.name, strings.Join(r.lanes(ev.args, nil, nil), ", "))
		}
	}
	switch {
	case r.holds(e.undefined):
		return text + "has undefined behavior"
	case e.exit == nil || !r.holds(e.exit.reached):
		return text + "does not return"
	}
	return text + "returns " + r.value(e.exit.values[0], nil, e.function.Signature().Result())
}

func (r reading) value(x value, undef []*smt.Term, t *ir.Type) string {
	text := strings.Join(r.lanes(x, undef, laneTypes(t)), ", ")
	switch {
	case t.IsVoid():
		return "void"
	case t.IsVector():
		return "<" + text + ">"
	case t.IsAggregate():
		return "{" + text + "}"
	}
	return text
}

// lanes describes each lane. undef and types may be nil.
func (r reading) lanes(x value, undef []*smt.Term, types []*ir.Type) []string {
	texts := make([]string, len(x))
	for i, l := range x {
		switch bits, _ := r.of(l.bits).Value(); {
		case r.holds(l.poison):
			texts[i] = "poison"
		case undef != nil && r.holds(undef[i]):
			texts[i] = "undef"
		case l.object != nil:
			texts[i] = r.place(location{l.object, l.bits})
		case types != nil && types[i].IsFloat():
			texts[i] = apfloat.FromBitPattern(types[i].Format(), bits).String()
		case bits.Width() == 1:
			texts[i] = fmt.Sprint(bits.IsOne())
		default:
			texts[i] = bits.String()
		}
	}
	return texts
}

func (r reading) cell(c cell) string {
	if r.holds(c.poison) {
		return "poison"
	}
	return fmt.Sprintf("%#02x", r.number(c.bits))
}

func (r reading) place(at location) string {
	id, address := r.number(at.object), r.number(at.address)
	switch o := r.objects.byID[r.of(at.object)]; {
	case o != nil:
		return fmt.Sprintf("%#x in %s", address, o.name)
	case id == nullObject && address == 0:
		return "null"
	case id == nullObject || id == wildObject:
		return fmt.Sprintf("%#x", address)
	}
	return fmt.Sprintf("%#x in object %d", address, id)
}
