// Package printdivergence prints what differs between the threads of a GPU, in the format of opt.
package printdivergence

import (
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/divergence"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is print<uniformity>.
var Pass = pipeline.FunctionPass{
	Name:     "print<uniformity>",
	Doc:      "Prints the values and branches on which the threads of a GPU may disagree.",
	Run:      run,
	Required: true,
}

type printer struct {
	*pipeline.Context
	info  *divergence.Info
	names ir.Printer
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	p := &printer{Context: c, info: divergence.Of(c.Cache)}
	c.Printf("UniformityInfo for function '%s':\n", f.Name())
	args := slices.DeleteFunc(slices.Clone(f.Args()), func(arg *ir.Value) bool { return !p.info.IsDivergent(arg) })
	if len(args) == 0 && !slices.ContainsFunc(slices.Collect(f.Instrs()), p.info.IsDivergent) {
		c.Printf("ALL VALUES UNIFORM\n")
		return pipeline.Unchanged
	}
	if len(args) > 0 {
		c.Printf("DIVERGENT ARGUMENTS:\n")
	}
	for _, arg := range args {
		c.Printf("  DIVERGENT: %v %s\n", arg.Type(), p.names.AppendOperand(nil, arg))
	}
	p.loops(analysis.Loops.Of(c.Cache))
	for b := range f.Blocks() {
		p.block(b)
	}
	return pipeline.Unchanged
}

// name returns the label of b without its sigil.
func (p *printer) name(b *ir.Block) []byte { return p.names.AppendOperand(nil, b.Label())[1:] }

func (p *printer) loops(loops *cfg.Loops) {
	left := slices.DeleteFunc(loops.OutermostFirst(), func(l *cfg.Loop) bool { return !p.info.HasDivergentExit(l) })
	if len(left) > 0 {
		p.Printf("CYCLES WITH DIVERGENT EXIT:\n")
	}
	for _, l := range left {
		p.Printf("  depth=%d: entries(%s)", l.Depth(), p.name(l.Header()))
		for _, b := range l.Blocks()[1:] {
			p.Printf(" %s", p.name(b))
		}
		p.Printf("\n")
	}
}

func (p *printer) block(b *ir.Block) {
	p.Printf("\nBLOCK %s\nDEFINITIONS\n", p.name(b))
	for v := range b.Instrs() {
		if v.IsTerminator() {
			p.Printf("TERMINATORS\n")
		}
		mark := ""
		if p.info.IsDivergent(v) {
			mark = "DIVERGENT:"
		}
		p.Printf("  %-10s %s\n", mark, p.names.AppendValue(nil, v))
	}
	p.Printf("END BLOCK\n")
}
