// Package callgraph finds which functions call which, and orders them from the bottom up.
package callgraph

import (
	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

// A Graph is a module's direct calls as they were when it was made. Calls of intrinsics are left
// out. It is safe for concurrent use, and knows nothing of functions made later.
type Graph struct {
	module     *ir.Module
	nodes      []node // by the ID of a global
	components []Component
}

type node struct {
	callees      []*ir.Function
	mentions     []*ir.Value // the other constants in the body or initializer that hold an address
	calls        int32       // of this function
	component    int32       // plus one; 0 for what has no body
	addressTaken bool
}

// A Component is a largest set of defined functions that all reach each other by direct calls.
type Component struct {
	Functions []*ir.Function
	Recursive bool // it has several functions, or its one function calls itself
}

// Options adjust [New]. The zero value uses all cores.
type Options struct {
	// Workers is how many goroutines read bodies; 0 means one for each core. It never changes the graph.
	Workers int
}

// New returns the call graph of m.
func New(m *ir.Module, options Options) *Graph {
	g := &Graph{module: m, nodes: make([]node, m.GlobalIDLimit())}
	functions := m.Functions()
	parallel.For(parallel.Workers(options.Workers), len(functions), func(_, i int) {
		g.nodes[functions[i].ID()].scan(functions[i])
	})
	for global := range m.Globals() {
		n := &g.nodes[global.ID()]
		for c := range global.Constants() {
			n.mention(c)
		}
		for _, callee := range n.callees {
			g.nodes[callee.ID()].calls++
		}
	}
	g.order(g.mentionedFirst())
	return g
}

func (n *node) scan(f *ir.Function) {
	for _, use := range private.IR.AddressUses(f) {
		switch callee, ok := use.Address.AsFunction(); {
		case ok && callee.IsIntrinsic():
		case ok && use.Use.IsCallee() && (ir.Call{Value: use.Use.User()}).Target() != nil:
			n.callees = append(n.callees, callee)
		default:
			n.mention(use.Address)
		}
	}
}

func (n *node) mention(v *ir.Value) {
	if v.IsConstant() && v.ContainsAddress() {
		n.mentions = append(n.mentions, v)
	}
}

// Components returns the components, each after all that it calls. As far as that allows, a function
// also comes after those whose addresses it can reach, since optimizing may make it call them.
func (g *Graph) Components() []Component { return g.components }

// ComponentOf returns the index of f's component, or -1 for a declaration.
func (g *Graph) ComponentOf(f *ir.Function) int { return int(g.node(f).component) - 1 }

// Callees returns the target of each direct call in f, in order. The caller must not change the slice.
func (g *Graph) Callees(f *ir.Function) []*ir.Function { return g.node(f).callees }

// NumCalls returns how many instructions call f directly and by its own type.
func (g *Graph) NumCalls(f *ir.Function) int { return int(g.node(f).calls) }

// IsAddressTaken reports whether an instruction or global refers to f other than to call it. It is
// true for a function that the graph does not know.
func (g *Graph) IsAddressTaken(f *ir.Function) bool { return g.node(f).addressTaken }

func (g *Graph) node(f *ir.Function) node {
	if f.ID() >= len(g.nodes) {
		return node{addressTaken: true}
	}
	return g.nodes[f.ID()]
}
