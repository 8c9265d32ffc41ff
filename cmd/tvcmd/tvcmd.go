// Package tvcmd is the command ir-tv, which checks that functions refine others.
package tvcmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/cliflag"
	"github.com/ir-opt/iropt/ir"
)

// The exit statuses.
const (
	allProved = iota
	someRefuted
	badInput
	someUnknown
)

type settings struct {
	refine.Options
	source, target string
	only           []string
}

// A pair is a function before and after.
type pair struct{ source, target *ir.Function }

// Run is ir-tv. It exits with 0 if all is proved, 1 if something is refuted, 2 for
// bad input, and otherwise 3.
func Run(ctx context.Context, call command.Call) int {
	s := settings{source: "src", target: "tgt", Options: refine.Options{Effort: refine.DefaultEffort, Trials: refine.DefaultTrials}}
	flags := cliflag.NewSet("ir-tv", "[flags] PAIR | OLD NEW", "Checks that @tgt refines @src, or that each function of NEW refines its namesake in OLD.")
	flags.String(&s.source, "src-fn", "NAME", "the source function of a pair, and with a suffix, of further pairs")
	flags.String(&s.target, "tgt-fn", "NAME", "the target function of a pair")
	flags.List(&s.only, "func", "NAMES", "check only these functions")
	flags.Bool(&s.TestOnly, "test-only", "try inputs in the interpreter, and prove nothing")
	flags.Bool(&s.NoUndef, "disable-undef-input", "assume that inputs are not undef")
	flags.Bool(&s.CalleesWrite, "callees-write", "let unknown functions write through their arguments in the interpreter")
	flags.Count(&s.Trials, "trials", "N", "inputs to try in the interpreter")
	flags.Count(&s.Effort, "effort", "N", "the solver's steps for each query")
	flags.String(&s.Solver, "solver", "PROGRAM", "the z3 to run")
	inputs, err := flags.Parse(call.Args)
	if err == nil && len(inputs) != 1 && len(inputs) != 2 {
		err = errors.New("expected one file with a pair of functions, or an old and a new file")
	}
	if err != nil {
		return flags.Report(call, err, badInput)
	}
	pairs, err := s.readPairs(call, inputs)
	if err != nil {
		files.Report(call, "ir-tv", err)
		return badInput
	}
	if s.Trials == 0 {
		s.Trials = -1
	}
	return check(ctx, call, s.Options, pairs)
}

func check(ctx context.Context, call command.Call, options refine.Options, pairs []pair) int {
	checker := refine.New(options)
	defer checker.Close()
	var counts [refine.Refuted + 1]int
	for _, p := range pairs {
		if ctx.Err() != nil {
			return someUnknown
		}
		result := checker.Check(ctx, p.source, p.target)
		counts[result.Verdict]++
		fmt.Fprintf(call.Stdout, "@%s: %v\n", ir.AppendName(nil, p.target.Name()), result)
	}
	if len(pairs) > 1 {
		fmt.Fprintf(call.Stdout, "%d proved, %d only tested, %d unknown, %d refuted\n",
			counts[refine.Proved], counts[refine.Tested], counts[refine.Unknown], counts[refine.Refuted])
	}
	switch {
	case counts[refine.Refuted] > 0:
		return someRefuted
	case counts[refine.Proved] < len(pairs):
		return someUnknown
	}
	return allProved
}

func (s *settings) readPairs(call command.Call, inputs []string) (pairs []pair, err error) {
	modules := make([]*ir.Module, len(inputs))
	for i, file := range inputs {
		if modules[i], err = files.ReadRunnable(call, file); err != nil {
			return nil, err
		}
	}
	if len(inputs) == 2 {
		pairs = namesakes(modules[0], modules[1])
	} else if pairs, err = s.pairsIn(modules[0]); err != nil {
		return nil, fmt.Errorf("%s: %w", inputs[0], err)
	}
	for _, name := range s.only {
		if !slices.ContainsFunc(pairs, func(p pair) bool { return p.target.Name() == name }) {
			return nil, fmt.Errorf("there is no function @%s to check", name)
		}
	}
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return s.only != nil && !slices.Contains(s.only, p.target.Name()) })
	if len(pairs) == 0 {
		return nil, errors.New("no function is defined in both files")
	}
	return pairs, nil
}

func namesakes(before, after *ir.Module) []pair {
	var pairs []pair
	for _, target := range after.Functions() {
		if source := before.Function(target.Name()); source != nil && !source.IsDeclaration() && !target.IsDeclaration() {
			pairs = append(pairs, pair{source, target})
		}
	}
	return pairs
}

// pairsIn returns @src with @tgt, @src_a with @tgt_a, and so on.
func (s *settings) pairsIn(m *ir.Module) ([]pair, error) {
	var pairs []pair
	for _, source := range m.Functions() {
		suffix, ok := strings.CutPrefix(source.Name(), s.source)
		if !ok || source.IsDeclaration() || source.Name() == s.target {
			continue
		}
		target := m.Function(s.target + suffix)
		if target == nil {
			return nil, fmt.Errorf("@%s has no @%s", source.Name(), s.target+suffix)
		}
		if err := refine.Comparable(source, target); err != nil {
			return nil, fmt.Errorf("@%s and @%s: %w", source.Name(), target.Name(), err)
		}
		pairs = append(pairs, pair{source, target})
	}
	if len(pairs) == 0 {
		return nil, fmt.Errorf("no function @%s is defined", s.source)
	}
	return pairs, nil
}
