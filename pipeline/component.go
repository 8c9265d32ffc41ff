package pipeline

import "github.com/ir-opt/iropt/ir"

// A Component is a strongly connected component of the call graph.
type Component struct {
	functions []*ir.Function
}

// Functions returns the component's functions, which all have bodies.
func (s *Component) Functions() []*ir.Function { return s.functions }

// IsFinished reports whether f has been through the stage, so that its body may be read.
func (s *Component) IsFinished(f *ir.Function) bool { return false }
