// Package printcfg prints dominator trees and loops in the format of opt.
package printcfg

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// DomTree is print<domtree>.
var DomTree = pipeline.FunctionPass{Name: "print<domtree>", Doc: "Prints the dominator tree.", Run: printDomTree, Required: true}

// PostDomTree is print<postdomtree>.
var PostDomTree = pipeline.FunctionPass{Name: "print<postdomtree>", Doc: "Prints the post-dominator tree.", Run: printPostDomTree, Required: true}

// Loops is print<loops>.
var Loops = pipeline.FunctionPass{Name: "print<loops>", Doc: "Prints the nest of natural loops.", Run: printLoops, Required: true}

type printer struct {
	*pipeline.Context
	names ir.Printer
}

func (p *printer) name(b *ir.Block) []byte { return p.names.AppendOperand(nil, b.Label()) }

func printDomTree(c *pipeline.Context, f *ir.Function) pipeline.Change {
	p := &printer{Context: c}
	p.heading("DominatorTree", f)
	p.tree(&analysis.Dominators.Of(c.Cache).Tree, 0, []*ir.Block{f.Entry()})
	return pipeline.Unchanged
}

func printPostDomTree(c *pipeline.Context, f *ir.Function) pipeline.Change {
	p, post := &printer{Context: c}, analysis.PostDominators.Of(c.Cache)
	p.heading("PostDominatorTree", f)
	p.Printf("  [1]  <<exit node>> %s [0]\n", unnumbered)
	p.tree(&post.Tree, 1, post.Roots())
	return pipeline.Unchanged
}

// unnumbered is what opt shows for the depth-first numbers of a tree that was just computed.
const unnumbered = "{4294967295,4294967295}"

func (p *printer) heading(kind string, f *ir.Function) {
	p.Printf("%s for function: %s\n=============================--------------------------------\n", kind, f.Name())
	p.Printf("Inorder %s Tree: DFSNumbers invalid: 0 slow queries.\n", strings.TrimSuffix(kind, "Tree"))
}

func (p *printer) tree(t *cfg.Tree, level int, roots []*ir.Block) {
	for b, entering := range t.Walk(nil) {
		if !entering {
			level--
			continue
		}
		p.Printf("%s[%d] %s %s [%d]\n", strings.Repeat("  ", level+1), level+1, p.name(b), unnumbered, level)
		level++
	}
	p.Printf("Roots: ")
	for _, root := range roots {
		p.Printf("%s ", p.name(root))
	}
	p.Printf("\n")
}

func printLoops(c *pipeline.Context, f *ir.Function) pipeline.Change {
	p, order := &printer{Context: c}, analysis.Order.Of(c.Cache)
	p.Printf("Loop info for function '%s':\n", f.Name())
	for _, top := range slices.Backward(slices.Collect(analysis.Loops.Of(c.Cache).TopLevel())) {
		for _, l := range top.Nest() {
			p.loop(l, order)
		}
	}
	return pipeline.Unchanged
}

func (p *printer) loop(l *cfg.Loop, order *cfg.Order) {
	p.Printf("%sLoop at depth %d containing: ", strings.Repeat("    ", l.Depth()-1), l.Depth())
	blocks := slices.SortedFunc(slices.Values(l.Blocks()), func(a, b *ir.Block) int { return cmp.Compare(order.Index(a), order.Index(b)) })
	for i, b := range blocks {
		if i == 0 {
			p.Printf("%s<header>", p.name(b))
		} else {
			p.Printf(",%s", p.name(b))
		}
		if local.EdgesBetween(b, l.Header()) > 0 {
			p.Printf("<latch>")
		}
		if l.IsExiting(b) {
			p.Printf("<exiting>")
		}
	}
	p.Printf("\n")
}
