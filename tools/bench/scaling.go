//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/analysis/callgraph"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

// A span is an event of -time-trace. Its times are in microseconds.
type span struct {
	Start    float64 `json:"ts"`
	Duration float64 `json:"dur"`
	Args     struct {
		// Detail is a function's name, a component's as "(f, g)", "[module]", or empty outside the passes.
		Detail string
	}
}

func (s span) end() float64 { return s.Start + s.Duration }

// A stage is the spans of functions and components between two module passes.
type stage []span

func (s stage) extent() (length float64) {
	for _, span := range s {
		length = max(length, span.end()-s[0].Start)
	}
	return length
}

// A timeline is the trace of a run.
type timeline struct {
	wall   float64
	stages []stage
}

func newTimeline(spans []span) (t timeline) {
	inStage := false
	for _, s := range spans {
		t.wall = max(t.wall, s.end())
		if s.Args.Detail == "" || s.Args.Detail == "[module]" {
			inStage = false
			continue
		}
		if !inStage {
			inStage, t.stages = true, append(t.stages, nil)
		}
		t.stages[len(t.stages)-1] = append(t.stages[len(t.stages)-1], s)
	}
	return t
}

// rest is the time outside the stages: reading, verifying, module passes and writing.
func (t timeline) rest() float64 {
	rest := t.wall
	for _, s := range t.stages {
		rest -= s.extent()
	}
	return rest
}

// criticalPath is the time that a stage takes on any number of cores. That is its dearest function's,
// or if it has passes on components, that of its dearest chain of calls.
func (s stage) criticalPath(m *ir.Module) (longest float64) {
	onFunction, onComponent := map[string]float64{}, map[string]float64{}
	for _, span := range s {
		if names, isComponent := strings.CutPrefix(span.Args.Detail, "("); isComponent {
			first, _, _ := strings.Cut(strings.TrimSuffix(names, ")"), ", ")
			onComponent[first] += span.Duration
		} else {
			onFunction[names] += span.Duration
		}
	}
	graph := callgraph.New(m, callgraph.Options{})
	finish := make([]float64, len(graph.Components()))
	for i, component := range graph.Components() {
		var start, together, apart float64
		for _, f := range component.Functions {
			together, apart = together+onComponent[f.Name()], max(apart, onFunction[f.Name()])
			for _, callee := range graph.Callees(f) {
				if j := graph.ComponentOf(callee); j >= 0 && len(onComponent) > 0 {
					start = max(start, finish[j])
				}
			}
		}
		finish[i] = start + together + apart
		longest = max(longest, finish[i])
	}
	return longest
}

// A model predicts the time of a run on any number of cores.
type model struct {
	serial, divisible float64   // outside the stages
	work, path        []float64 // of each stage
}

// newModel takes the traces on one core and on two. What a second core fails to save outside the stages
// counts as serial, by Amdahl's law.
func newModel(m *ir.Module, one, two timeline) (fit model) {
	fit.serial = min(max(2*two.rest()-one.rest(), 0), one.rest())
	fit.divisible = one.rest() - fit.serial
	for _, s := range one.stages {
		fit.work, fit.path = append(fit.work, s.extent()), append(fit.path, s.criticalPath(m))
	}
	return fit
}

func (m model) timeOn(cores float64) float64 {
	time := m.serial + m.divisible/cores
	for i := range m.work {
		time += max(m.work[i]/cores, m.path[i])
	}
	return time
}

// trace returns the shortest of the runs of -O2 on so many cores.
func (b bench) trace(ctx context.Context, module string, cores int) (shortest timeline, err error) {
	file := filepath.Join(b.scratch, "trace.json")
	for round := range max(*rounds, 1) {
		_, err := toolchain.Run(ctx, "env", fmt.Sprint("GOMAXPROCS=", cores), b.optimizer, "-O2", "-S", module,
			"-o", filepath.Join(b.scratch, "ours"), "-time-trace", "-time-trace-granularity=0", "-time-trace-file="+file)
		if err != nil {
			return shortest, err
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return shortest, err
		}
		var trace struct{ TraceEvents []span }
		if err := json.Unmarshal(data, &trace); err != nil {
			return shortest, err
		}
		if t := newTimeline(trace.TraceEvents); round == 0 || t.wall < shortest.wall {
			shortest = t
		}
	}
	return shortest, nil
}

// scalingTable estimates how much faster than on one core -O2 is on many.
func (b bench) scalingTable(ctx context.Context) (string, error) {
	table := "| Module | Serial | Critical path | 2 cores, measured | 2 | 8 | 64 |\n|---|---|---|---|---|---|---|\n"
	for _, find := range []inputs{bench.usual, bench.large} {
		modules, err := find(b, ctx)
		if err != nil {
			return "", err
		}
		for _, module := range modules {
			var traces [2]timeline
			for i := range traces {
				if traces[i], err = b.trace(ctx, module.Path, i+1); err != nil {
					return "", err
				}
			}
			m, err := iropt.ReadFile(module.Path)
			if err != nil {
				return "", err
			}
			fit, whole, path := newModel(m, traces[0], traces[1]), traces[0].wall, 0.0
			for _, length := range fit.path {
				path += length
			}
			table += fmt.Sprintf("| %s | %.0f%% | %.0f%% | %.1f | %.1f | %.1f | %.1f |\n", module.Name, 100*fit.serial/whole, 100*path/whole,
				whole/traces[1].wall, whole/fit.timeOn(2), whole/fit.timeOn(8), whole/fit.timeOn(64))
		}
	}
	return table, nil
}
