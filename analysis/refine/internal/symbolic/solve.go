package symbolic

import (
	"context"
	"fmt"
	"slices"

	"github.com/ir-opt/iropt/analysis/refine/internal/witness"
	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
)

// Options bound a proof.
type Options struct {
	NoUndef bool // arguments, memory and the results of calls are never undef
	Effort  int  // the solver's steps for one query; the size of the formula follows from it
	Share   int  // what Effort is divided by for the solver
}

// maxRounds is how often the source's choices are guessed before the solver is left to search them.
const maxRounds = 8

// Prove returns nothing if target refines source, a counterexample if it does not,
// and otherwise why that is not known. The functions must have the same type.
func Prove(ctx context.Context, solver *smt.Solver, source, target *ir.Function, options Options) (c *witness.Counterexample, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case unmodelled:
			err = r
		case error:
			if err = r; r != smt.ErrTooLarge {
				panic(r)
			}
		default:
			panic(r)
		}
	}()
	// Most faults need no undef, and are found faster and shown better without.
	for _, undefInputs := range []bool{false, true} {
		s := &search{ctx: ctx, solver: solver, effort: options.Effort / options.Share}
		s.problem = newProblem(source, target, undefInputs, 20_000+options.Effort/8)
		if undefInputs && !s.usesUndefInput {
			break
		}
		if c, err = s.decide(); err != nil && undefInputs {
			return nil, fmt.Errorf("proved only for inputs that are not undef; %w", err)
		}
		if c != nil || err != nil || options.NoUndef {
			break
		}
	}
	return c, err
}

// A search looks for a world and choices of the target that no choices of the source match.
//
// It removes that inner quantifier by counterexample-guided instantiation
// (Reynolds et al., CAV 2015): a strategy gives each choice of the source as a term
// over everything else, and a world that beats all strategies so far is either
// a counterexample or shows a better strategy.
type search struct {
	*problem
	ctx    context.Context
	solver *smt.Solver
	effort int

	open       []*choice // the source's choices that matter
	strategies []*smt.Rewriter
}

func (s *search) solve(formula *smt.Term, forAll ...*smt.Term) (bool, error) {
	return s.solver.Solve(s.ctx, smt.Query{Formula: formula, ForAll: forAll, Effort: s.effort})
}

func (s *search) decide() (*witness.Counterexample, error) {
	matters := map[*smt.Term]bool{}
	for _, v := range smt.Variables(s.certain, s.possible, s.facts) {
		matters[v] = true
	}
	live := func(choices []*choice) []*choice {
		return slices.DeleteFunc(slices.Clone(choices), func(c *choice) bool { return !matters[c.variable] })
	}
	s.open = live(s.source.made)
	s.strategies = []*smt.Rewriter{s.imitate(live(s.target.made))}

	model, err := s.beat(s.certain)
	if model == nil {
		return nil, err
	}
	if s.possible != s.certain {
		why := s.blame(model)
		if model, err = s.beat(s.possible); model == nil {
			if err == nil {
				err = unmodelled(why)
			}
			return nil, err
		}
	}
	return s.explain(model), nil
}

// beat returns a world in which no choices of the source make the goal true, or nil if there is none.
func (s *search) beat(goal *smt.Term) (*smt.Model, error) {
	fails := s.facts.And(goal.Not())
	for round := 0; ; round++ {
		formula := s.yes
		for _, strategy := range s.strategies {
			formula = formula.And(strategy.Rewrite(fails))
		}
		found, err := s.solve(formula)
		if found && round >= maxRounds {
			found, err = s.solve(formula.And(fails), s.openVariables()...)
		}
		if !found {
			return nil, err
		}
		candidates := s.candidates()
		model, err := s.solver.Model(s.ctx, slices.Concat([]*smt.Term{formula, fails}, candidates, s.shown())...)
		switch {
		case err != nil:
			return nil, err
		case !model.Of(formula).IsOnes():
			return nil, smt.ErrUndecided
		case len(s.open) == 0:
			return model, nil
		}
		if answered, err := s.answer(goal, model, candidates); err != nil {
			return nil, err
		} else if !answered {
			return model, nil
		} else if round >= maxRounds {
			return nil, smt.ErrUndecided
		}
	}
}

func (s *search) openVariables() []*smt.Term {
	variables := make([]*smt.Term, len(s.open))
	for i, c := range s.open {
		variables[i] = c.variable
	}
	return variables
}

// answer reports whether some choices of the source reach the goal in the model's
// world, and adds strategies that make them there.
func (s *search) answer(goal *smt.Term, model *smt.Model, candidates []*smt.Term) (bool, error) {
	fix := smt.Rewriter{Replace: func(v *smt.Term) *smt.Term {
		if c := s.choices[v]; c != nil && c.owner == s.source {
			return nil
		}
		return model.Of(v)
	}}
	if found, err := s.solve(model.Pin(fix.Rewrite(goal.And(s.facts)))); !found {
		return false, err
	}
	answers, err := s.solver.Model(s.ctx, s.openVariables()...)
	if err != nil {
		return false, err
	}
	// A term that has the answer's value here may well be the answer everywhere.
	first, last := map[*smt.Term]*smt.Term{}, map[*smt.Term]*smt.Term{}
	for _, t := range candidates {
		if last[model.Of(t)] = t; first[model.Of(t)] == nil {
			first[model.Of(t)] = t
		}
	}
	for _, general := range []map[*smt.Term]*smt.Term{first, last, nil} {
		s.strategies = append(s.strategies, &smt.Rewriter{Replace: func(v *smt.Term) *smt.Term {
			if t := general[answers.Of(v)]; t != nil {
				return t
			}
			return answers.Of(v)
		}})
	}
	return true, nil
}

// candidates lists the terms by which a strategy may answer a choice, the likeliest first.
func (s *search) candidates() []*smt.Term {
	if len(s.open) == 0 {
		return nil
	}
	var terms []*smt.Term
	if exit := s.target.exit; exit != nil {
		terms = exit.values[0].terms()
	}
	for _, b := range s.compared {
		terms = append(terms, b.target.bits)
	}
	for _, t := range slices.Backward(s.target.computed) {
		terms = append(terms, t)
	}
	for _, c := range s.target.made {
		terms = append(terms, c.variable)
	}
	for _, arg := range s.args {
		terms = append(terms, arg.value.terms()...)
	}
	return terms
}

// imitate returns the strategy that makes each choice as the target makes the most similar one.
func (s *search) imitate(targets []*choice) *smt.Rewriter {
	type likeness struct {
		role   role
		origin *smt.Term
		width  int
	}
	const anyRole = roleOther + 1
	keys := func(c *choice, origin *smt.Term) [3]likeness {
		width := c.variable.Width()
		return [...]likeness{{c.role, origin, width}, {anyRole, origin, width}, {c.role, nil, width}}
	}
	similar := map[likeness][]*smt.Term{}
	for _, c := range targets {
		for _, key := range keys(c, c.origin) {
			similar[key] = append(similar[key], c.variable)
		}
	}
	// The origin of a choice has only earlier choices in it, so they are answered in order.
	answers := map[*smt.Term]*smt.Term{}
	strategy := &smt.Rewriter{}
	strategy.Replace = func(v *smt.Term) *smt.Term {
		c := s.choices[v]
		if c == nil || c.owner != s.source || answers[v] != nil {
			return answers[v]
		}
		return strategy.Rewrite(c.usual)
	}
	for _, c := range s.open {
		answer := strategy.Rewrite(c.usual)
		if c.role == roleProbe {
			answer = answer.Not()
		}
		for i, key := range keys(c, strategy.Rewrite(c.origin)) {
			if queue := similar[key]; len(queue) > 0 && (i == 0 || c.role != roleProbe) {
				answer, similar[key] = queue[0], queue[min(1, len(queue)-1):]
				break
			}
		}
		answers[c.variable] = answer
	}
	return strategy
}
