package callgraph

import (
	"slices"

	"github.com/dominikbraun/graph"

	"github.com/ir-opt/iropt/ir"
)

// mentionedFirst returns the defined functions in a postorder of calls and mentions alike, and marks
// those that are mentioned.
func (g *Graph) mentionedFirst() []*ir.Function {
	type visit struct {
		constant *ir.Value
		leaving  bool
	}
	var order []*ir.Function
	var stack []visit
	seenGlobal, seenConstant := make([]bool, len(g.nodes)), map[*ir.Value]bool{}
	mention := func(c *ir.Value) {
		if global, ok := c.AsGlobal(); ok {
			g.nodes[global.ID()].addressTaken = true
		}
		if c.ContainsAddress() {
			stack = append(stack, visit{constant: c})
		}
	}
	for root := range g.module.Globals() {
		for stack = append(stack, visit{constant: root.Value()}); len(stack) > 0; {
			at := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			global, isGlobal := at.constant.AsGlobal()
			switch {
			case at.leaving:
				if f, ok := at.constant.AsFunction(); ok && !f.IsDeclaration() {
					order = append(order, f)
				}
			case isGlobal && !seenGlobal[global.ID()]:
				seenGlobal[global.ID()] = true
				stack = append(stack, visit{at.constant, true})
				for _, c := range slices.Backward(g.nodes[global.ID()].mentions) {
					mention(c)
				}
				for _, callee := range slices.Backward(g.nodes[global.ID()].callees) {
					stack = append(stack, visit{constant: callee.Value()})
				}
			case !isGlobal && !seenConstant[at.constant]:
				seenConstant[at.constant] = true
				for i := at.constant.NumOperands() - 1; i >= 0; i-- {
					mention(at.constant.Operand(i))
				}
			}
		}
	}
	return order
}

// order numbers the components from the bottom up, staying as near to the preferred order as it can.
func (g *Graph) order(preferred []*ir.Function) {
	members := g.cycles(preferred)
	type visit struct {
		functions []*ir.Function
		leaving   bool
	}
	var stack []visit
	push := func(one []*ir.Function) {
		if f := one[0]; members[f.ID()] != nil {
			stack = append(stack, visit{functions: members[f.ID()]})
		} else if !f.IsDeclaration() {
			stack = append(stack, visit{functions: one})
		}
	}
	seen := make([]bool, len(g.nodes)) // by the component's first function
	for i := range preferred {
		for push(preferred[i : i+1 : i+1]); len(stack) > 0; {
			at := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if at.leaving {
				g.addComponent(at.functions)
			} else if first := at.functions[0].ID(); !seen[first] {
				seen[first] = true
				stack = append(stack, visit{at.functions, true})
				for _, f := range at.functions {
					callees := g.Callees(f)
					for j := len(callees); j > 0; j-- {
						push(callees[j-1 : j : j])
					}
				}
			}
		}
	}
}

func (g *Graph) addComponent(functions []*ir.Function) {
	recursive := len(functions) > 1 || slices.Contains(g.Callees(functions[0]), functions[0])
	g.components = append(g.components, Component{functions, recursive})
	for _, f := range functions {
		g.nodes[f.ID()].component = int32(len(g.components))
	}
}

// cycles returns, by ID, the component of each function that shares one with others. Members keep
// the order that they have in functions.
func (g *Graph) cycles(functions []*ir.Function) [][]*ir.Function {
	members := make([][]*ir.Function, len(g.nodes))
	core := g.peel(functions)
	// The errors of these calls are for duplicate edges, and for graphs of other kinds.
	calls := graph.New(graph.IntHash, graph.Directed())
	vertex := make([]int, len(g.nodes)) // from 1, since the library takes 0 for no vertex
	for i, f := range core {
		vertex[f.ID()] = i + 1
		_ = calls.AddVertex(i + 1)
	}
	for _, f := range core {
		for _, callee := range g.Callees(f) {
			if to := vertex[callee.ID()]; to != 0 {
				_ = calls.AddEdge(vertex[f.ID()], to)
			}
		}
	}
	components, _ := graph.StronglyConnectedComponents(calls)
	for _, vertices := range components {
		slices.Sort(vertices)
		component := make([]*ir.Function, len(vertices))
		for i, v := range vertices {
			component[i] = core[v-1]
			members[component[i].ID()] = component
		}
	}
	return members
}

// peel returns the functions that are left once those without a caller or without a callee are
// taken away, over and over. It spares the general algorithm, which is slow, nearly all of them.
func (g *Graph) peel(functions []*ir.Function) []*ir.Function {
	type degree struct {
		callers []*ir.Function
		in, out int
		peeled  bool
	}
	degrees := make([]degree, len(g.nodes))
	for _, f := range functions {
		for _, callee := range g.Callees(f) {
			if d := &degrees[callee.ID()]; callee != f && !callee.IsDeclaration() {
				d.callers = append(d.callers, f)
				d.in++
				degrees[f.ID()].out++
			}
		}
	}
	for work := slices.Clone(functions); len(work) > 0; {
		f := work[len(work)-1]
		work = work[:len(work)-1]
		d := &degrees[f.ID()]
		if d.peeled || d.in > 0 && d.out > 0 {
			continue
		}
		d.peeled = true
		for _, caller := range d.callers {
			if degrees[caller.ID()].out--; degrees[caller.ID()].out == 0 {
				work = append(work, caller)
			}
		}
		for _, callee := range g.Callees(f) {
			if degrees[callee.ID()].in--; degrees[callee.ID()].in == 0 {
				work = append(work, callee)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(functions), func(f *ir.Function) bool { return degrees[f.ID()].peeled })
}
