// Package dot draws control flow, dominator trees and the call graph, in files for Graphviz that
// are named as opt names them.
package dot

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// The passes that draw each function. Those with Only in their names leave out the instructions.
var (
	CFG         = controlFlow.pass("dot-cfg", true)
	CFGOnly     = controlFlow.pass("dot-cfg-only", false)
	Dom         = dominators.pass("dot-dom", true)
	DomOnly     = dominators.pass("dot-dom-only", false)
	PostDom     = postDominators.pass("dot-post-dom", true)
	PostDomOnly = postDominators.pass("dot-post-dom-only", false)
)

// CallGraph is dot-callgraph.
var CallGraph = pipeline.ModulePass{
	Name: "dot-callgraph", Doc: "Draws the call graph in INPUT.callgraph.dot.", Run: drawCallGraph, Required: true,
	Options: []pipeline.Setting{callGraphPrefix},
}

var (
	only            = &pipeline.Option[string]{Flag: "cfg-func-name", Doc: "draw only functions with this in their names"}
	cfgPrefix       = &pipeline.Option[string]{Flag: "cfg-dot-filename-prefix", Doc: "what the files' names begin with"}
	callGraphPrefix = &pipeline.Option[string]{Flag: "callgraph-dot-filename-prefix", Doc: "what stands for the input in the file's name"}
)

// A drawing is one kind of graph whose nodes are a function's blocks.
type drawing struct {
	title  string
	prefix string // of the files; if it is empty, the user chooses
	edges  func(*pipeline.Context, *graph, *ir.Function, *ir.BlockMap[int])
}

var (
	controlFlow = drawing{"control flow", "", drawEdges}
	dominators  = drawing{"dominator tree", "dom", func(c *pipeline.Context, g *graph, f *ir.Function, nodes *ir.BlockMap[int]) {
		drawTree(g, f, &analysis.Dominators.Of(c.Cache).Tree, nodes)
	}}
	postDominators = drawing{"post-dominator tree", "postdom", func(c *pipeline.Context, g *graph, f *ir.Function, nodes *ir.BlockMap[int]) {
		drawTree(g, f, &analysis.PostDominators.Of(c.Cache).Tree, nodes)
	}}
)

func (d drawing) pass(name string, withInstrs bool) pipeline.FunctionPass {
	pass := pipeline.FunctionPass{Name: name, Required: true, Options: []pipeline.Setting{only}}
	if pass.Doc = fmt.Sprintf("Draws the %s in %s.FUNCTION.dot.", d.title, d.prefix); !withInstrs {
		pass.Doc = "Is " + strings.TrimSuffix(name, "-only") + " without the instructions."
	}
	if d.prefix == "" {
		pass.Options = append(pass.Options, cfgPrefix)
	}
	pass.Run = func(c *pipeline.Context, f *ir.Function) pipeline.Change {
		if strings.Contains(f.Name(), only.Get(c)) {
			d.draw(c, f, withInstrs)
		}
		return pipeline.Unchanged
	}
	return pass
}

func (d drawing) draw(c *pipeline.Context, f *ir.Function, withInstrs bool) {
	g := newGraph("The " + d.title + " of " + label(f))
	var printer ir.Printer
	var nodes ir.BlockMap[int]
	for b := range f.Blocks() {
		lines := []string{string(printer.AppendOperand(nil, b.Label()))}
		if withInstrs {
			for v := range b.Instrs() {
				lines = append(lines, strings.Split("  "+string(printer.AppendValue(nil, v)), "\n")...)
			}
		}
		nodes.Set(b, g.node(solid, lines...))
	}
	d.edges(c, g, f, &nodes)
	c.WriteFile(cmp.Or(d.prefix, cfgPrefix.Get(c))+"."+functionStem(f)+".dot", g.finish())
}

func drawEdges(_ *pipeline.Context, g *graph, f *ir.Function, nodes *ir.BlockMap[int]) {
	for b := range f.Blocks() {
		for i := range b.NumSuccs() {
			g.edge(nodes.Get(b), nodes.Get(b.Succ(i)), edgeLabel(b.Terminator(), i))
		}
	}
}

func edgeLabel(term *ir.Value, edge int) string {
	s, isSwitch := term.AsSwitch()
	switch {
	case isSwitch && edge == 0:
		return "default"
	case isSwitch:
		value, _ := s.Case(edge - 1)
		return value.OperandString()
	case term.Op() == ir.OpCondBr:
		return [...]string{"true", "false"}[edge]
	case term.Succ(edge) == term.UnwindDest():
		return "unwind"
	}
	return ""
}

func drawTree(g *graph, f *ir.Function, tree *cfg.Tree, nodes *ir.BlockMap[int]) {
	for b := range f.Blocks() {
		if parent := tree.IDom(b); parent != nil {
			g.edge(nodes.Get(parent), nodes.Get(b), "")
		}
	}
}

func drawCallGraph(c *pipeline.Context, m *ir.Module) pipeline.Change {
	g, nodes := newGraph("The call graph"), map[*ir.Function]int{}
	for _, f := range m.Functions() {
		if !f.IsDeclaration() {
			nodes[f] = g.node(solid, label(f))
		} else if !f.IsIntrinsic() {
			nodes[f] = g.node(dashed, label(f))
		}
	}
	for _, f := range m.Functions() {
		callees, calls := countCalls(f)
		for _, callee := range callees {
			if _, drawn := nodes[callee]; !drawn {
				nodes[nil] = g.node(dashed, "indirect calls")
			}
			count := ""
			if calls[callee] > 1 {
				count = fmt.Sprint(calls[callee])
			}
			g.edge(nodes[f], nodes[callee], count)
		}
	}
	input := fileStem(strings.Trim(filepath.Base(m.Source.Name), "<>"))
	c.WriteFile(cmp.Or(callGraphPrefix.Get(c), input)+".callgraph.dot", g.finish())
	return pipeline.Unchanged
}

// countCalls returns f's callees in the order of their first calls. nil stands for all that are unknown.
func countCalls(f *ir.Function) (callees []*ir.Function, calls map[*ir.Function]int) {
	calls = map[*ir.Function]int{}
	for v := range f.Instrs() {
		call, ok := v.AsCall()
		if !ok || call.Callee().Op() == ir.OpInlineAsm {
			continue
		}
		callee, _ := call.Callee().StripCastsAndAliases().AsFunction()
		if callee != nil && callee.IsIntrinsic() {
			continue
		}
		if calls[callee]++; calls[callee] == 1 {
			callees = append(callees, callee)
		}
	}
	return callees, calls
}
