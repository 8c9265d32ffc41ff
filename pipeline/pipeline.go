package pipeline

import (
	"fmt"
	"strings"

	"github.com/ir-opt/iropt/ir"
)

// A Pipeline is passes in order, ready to run. It can run on several modules at once.
type Pipeline struct {
	stages []stage
	known  []Pass
}

// A stage is what runs between two points at which all workers meet: one module pass, consecutive
// function passes, or the contents of a cgscc(…).
type stage struct {
	kind   Kind
	groups []group // several only in a call-graph stage
}

// A group is steps that are repeated together.
type group struct {
	steps   []*step
	repeats int // the N of devirt<N>
}

// A step is a pass with its parameters. Of the three functions, the one of its kind is set; a
// call-graph pass has its Finish in onModule.
type step struct {
	info   Info
	text   string
	params settings

	onModule    func(*Context, *ir.Module) Change
	onComponent func(*Context, *Component) Change
	onFunction  func(*Context, *ir.Function) Change

	needs      []*step
	class      int // shared by function passes of the same text
	idempotent bool
	forSpeed   bool // it is skipped on minsize functions
}

// leadingFunctionSteps returns the function passes at the start of steps.
func leadingFunctionSteps(steps []*step) []*step {
	for i, s := range steps {
		if s.info.Kind != OnFunction {
			return steps[:i]
		}
	}
	return steps
}

// String returns the pipeline in the syntax of [Parse], with sequences expanded and adaptors written out.
func (p *Pipeline) String() string {
	var stages []string
	for _, stage := range p.stages {
		var groups []string
		for _, group := range stage.groups {
			if len(group.steps) > 0 {
				groups = append(groups, group.String())
			}
		}
		text := strings.Join(groups, ",")
		if stage.kind == OnCallGraph {
			text = "cgscc(" + text + ")"
		}
		stages = append(stages, text)
	}
	return strings.Join(stages, ",")
}

func (g group) String() string {
	var parts []string
	for rest := g.steps; len(rest) > 0; {
		if nested := leadingFunctionSteps(rest); len(nested) > 0 {
			parts, rest = append(parts, "function("+functionText(nested)+")"), rest[len(nested):]
		} else {
			parts, rest = append(parts, rest[0].text), rest[1:]
		}
	}
	if g.repeats > 0 {
		return fmt.Sprintf("devirt<%d>(%s)", g.repeats, strings.Join(parts, ","))
	}
	return strings.Join(parts, ",")
}

func functionText(steps []*step) string {
	var names []string
	for i, s := range steps {
		name := s.text
		if s.forSpeed && (i == 0 || !steps[i-1].forSpeed) {
			name = "for-speed(" + name
		}
		if s.forSpeed && (i+1 == len(steps) || !steps[i+1].forSpeed) {
			name += ")"
		}
		names = append(names, name)
	}
	return strings.Join(names, ",")
}
