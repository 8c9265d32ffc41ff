package pipeline

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/internal/suggest"
)

// Parse reads a pipeline in LLVM's syntax, such as "globalopt,cgscc(inline,function(sroa,gvn<no-pre>))".
// Adaptors may be left out. White space is ignored, and so is the rest of a line after a #.
//
// The names are those of the known passes. Passes of different kinds may share a name; of two of
// one kind, the later counts.
func Parse(text string, known []Pass) (*Pipeline, error) {
	b := &builder{Pipeline: Pipeline{known: known}, classes: map[string]int{}}
	if err := b.addText(text, OnModule); err != nil {
		return nil, err
	}
	return &b.Pipeline, nil
}

type builder struct {
	Pipeline
	classes  map[string]int
	depth    int
	forSpeed bool // inside that adaptor
	// open says that the last stage is a call-graph stage that function passes still join.
	open bool
}

func (b *builder) addText(text string, scope Kind) error {
	elements, err := scan(text)
	if err != nil {
		return err
	}
	return b.addAll(elements, scope)
}

func (b *builder) addAll(elements []element, scope Kind) error {
	defer func() { b.depth-- }()
	if b.depth++; b.depth > maxDepth {
		return errTooDeep
	}
	for _, e := range elements {
		add := b.addPass
		if e.nests {
			add = b.addAdaptor
		}
		if err := add(e, scope); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) addAdaptor(e element, scope Kind) error {
	name, params := e.split()
	switch name {
	case "function", "loop", "loop-mssa":
		return b.addAll(e.children, OnFunction)
	case "for-speed":
		defer func(outer bool) { b.forSpeed = outer }(b.forSpeed)
		b.forSpeed = true
		return b.addAll(e.children, OnFunction)
	case "module":
		if scope != OnModule {
			return misplaced("module(…)", scope)
		}
		b.open = false
		return b.addAll(e.children, OnModule)
	case "cgscc", "devirt":
		repeats, err := strconv.ParseUint(params, 10, 16)
		if name == "devirt" && err != nil {
			return fmt.Errorf("'%s' needs a number of repetitions, as in devirt<4>", e.text)
		}
		return b.addCallGraph(e, int(repeats), scope)
	}
	adaptors := []string{"module", "cgscc", "devirt", "function", "for-speed", "loop", "loop-mssa"}
	return fmt.Errorf("'%s' cannot have passes in parentheses%s", e.text, suggest.Hint(name, adaptors))
}

func (b *builder) addCallGraph(e element, repeats int, scope Kind) error {
	if scope == OnFunction {
		return misplaced(e.text+"(…)", scope)
	}
	if scope == OnModule {
		b.stages, b.open = append(b.stages, stage{OnCallGraph, []group{{}}}), true
		defer func() { b.open = false }()
	}
	if outer := b.lastGroup().repeats; repeats > 0 {
		b.startGroup(repeats)
		defer b.startGroup(outer)
	}
	return b.addAll(e.children, OnCallGraph)
}

func misplaced(what string, scope Kind) error {
	if scope == OnFunction {
		return fmt.Errorf("%s cannot be inside a function or loop pipeline", what)
	}
	return fmt.Errorf("%s cannot be inside a call-graph pipeline", what)
}

func (b *builder) lastGroup() *group {
	groups := b.stages[len(b.stages)-1].groups
	return &groups[len(groups)-1]
}

func (b *builder) startGroup(repeats int) {
	last := &b.stages[len(b.stages)-1]
	last.groups = append(last.groups, group{repeats: repeats})
}

func (b *builder) addPass(e element, scope Kind) error {
	name, params := e.split()
	pass := b.find(e.text, scope, false)
	if pass != nil {
		params = ""
	} else if pass = b.find(name, scope, params != ""); pass == nil {
		return b.unknown(e)
	}
	info := pass.Info()
	if info.Kind < scope {
		return misplaced(fmt.Sprintf("the %s '%s'", info.Kind, info.Name), scope)
	}
	s, err := b.newStep(pass, e.text, false, 0)
	for param := range strings.SplitSeq(params, ";") {
		if err == nil && param != "" {
			err = s.setParam(param)
		}
	}
	if err != nil {
		return err
	}
	if sequence, ok := pass.(Sequence); ok {
		return b.addText(sequence.Passes, scope)
	}
	// As in LLVM, a pipeline that begins with a call-graph pass is a call-graph pipeline.
	if info.Kind == OnCallGraph && len(b.stages) == 0 && b.depth == 1 {
		b.stages, b.open = []stage{{OnCallGraph, []group{{}}}}, true
	}
	b.place(s)
	return nil
}

// find returns the pass of that name whose kind suits the place best, or nil.
func (b *builder) find(name string, scope Kind, hasParams bool) (found Pass) {
	if scope == OnModule && len(b.stages) > 0 && b.stages[len(b.stages)-1].kind == OnFunction {
		scope = OnFunction // which continues the stage
	}
	distance := func(p Pass) Kind {
		if hasParams && p.Info().Options == nil {
			return math.MaxUint8
		}
		return p.Info().Kind - scope // wraps around for wider kinds
	}
	for _, pass := range b.known {
		if pass.Info().Name == name && (found == nil || distance(pass) <= distance(found)) {
			found = pass
		}
	}
	return found
}

// unknown returns the error for a name that is no pass, or nil for one that asks for nothing:
// analyses are computed when they are used, and dropped when they are outdated.
func (b *builder) unknown(e element) error {
	switch name, params := e.split(); name {
	case "no-op-module", "no-op-cgscc", "no-op-function", "no-op-loop":
		return nil
	case "require", "invalidate":
		return b.checkAnalysis(name, params)
	}
	var names []string
	for _, pass := range b.known {
		names = append(names, pass.Info().Name)
	}
	hint := suggest.Hint(e.text, names)
	if name, _ := e.split(); hint == "" {
		hint = suggest.Hint(name, names)
	}
	return fmt.Errorf("unknown pass name '%s'%s", e.text, hint)
}

func (b *builder) newStep(pass Pass, text string, required bool, depth int) (*step, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	s := &step{info: pass.Info(), text: text, forSpeed: b.forSpeed}
	s.info.Required = s.info.Required || required
	switch pass := pass.(type) {
	case ModulePass:
		s.onModule = pass.Run
	case CallGraphPass:
		s.onComponent, s.onModule = pass.Run, pass.Finish
	case FunctionPass:
		s.onFunction, s.idempotent = pass.Run, pass.Idempotent
		if _, ok := b.classes[text]; !ok {
			b.classes[text] = len(b.classes)
		}
		s.class = b.classes[text]
	case Sequence:
	default:
		return nil, fmt.Errorf("the pass '%s' is a %T, which is no kind of pass", text, pass)
	}
	for _, need := range s.info.Needs {
		needed, err := b.newStep(need, need.Name, s.info.Required, depth+1)
		if err != nil {
			return nil, err
		}
		s.needs = append(s.needs, needed)
	}
	return s, nil
}

func (s *step) setParam(param string) error {
	name, value, hasValue := strings.Cut(param, "=")
	var spellings []string
	for _, option := range s.info.Options {
		info := option.Info()
		switch isBool := info.Value == ""; {
		case slices.Contains(info.Choices, param):
			value = param
		case info.Param != "" && name == info.Param && hasValue:
		case info.Param != "" && isBool && strings.TrimPrefix(param, "no-") == info.Param, isBool && param == info.Param:
			value = strconv.FormatBool(param == info.Param)
		case info.Param != "" && name == info.Param:
			return fmt.Errorf("the parameter '%s' of '%s' needs a value, as in %[1]s=%[3]s", name, s.info.Name, info.Value)
		default:
			spellings = append(append(spellings, info.Param), info.Choices...)
			continue
		}
		if err := s.params.set(option, value); err != nil {
			return fmt.Errorf("invalid parameter '%s' of '%s': %w", name, s.info.Name, err)
		}
		return nil
	}
	spellings = slices.DeleteFunc(spellings, func(s string) bool { return s == "" })
	return fmt.Errorf("the pass '%s' has no parameter '%s'%s", s.info.Name, name, suggest.Hint(name, spellings))
}

// place appends a step to the last stage if it can join that, and otherwise to a new one.
func (b *builder) place(s *step) {
	kind := s.info.Kind
	if kind != OnFunction {
		for _, need := range s.needs {
			b.place(need)
		}
	}
	b.open = b.open && kind != OnModule
	if n := len(b.stages); !b.open && (kind != OnFunction || n == 0 || b.stages[n-1].kind != OnFunction) {
		b.stages = append(b.stages, stage{kind, []group{{}}})
	}
	b.lastGroup().steps = append(b.lastGroup().steps, s)
}
