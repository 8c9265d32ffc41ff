// Package instrument has hooks that show what a pipeline does. Each serves one run.
package instrument

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/internal/linediff"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/pipeline"
)

// A Printer prints the IR around passes, to the pipeline's output.
type Printer struct {
	Before, After       []string // names of passes
	BeforeAll, AfterAll bool

	Changed bool // print after each pass that changed the text
	Diff    bool // with Changed, mark the lines that came and went
	Quiet   bool // with Changed, do not mention the other passes

	Functions []string // if set, print only these
}

// Hook is the printer's [pipeline.Hook].
func (p *Printer) Hook(c *pipeline.Context, e *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
	if p.Functions != nil && !slices.ContainsFunc(e.Functions(c), p.wants) {
		return run()
	}
	if p.BeforeAll || slices.Contains(p.Before, e.Pass.Name) {
		c.Printf("; *** IR Dump Before %s on %s ***\n%s", e.Pass.Name, e.Unit(), p.text(c, e))
	}
	before := ""
	if p.Changed {
		before = p.text(c, e)
	}
	change := run()
	if c.Failed() || c.Canceled() {
		return change
	}
	if p.AfterAll || slices.Contains(p.After, e.Pass.Name) {
		c.Printf("; *** IR Dump After %s on %s ***\n%s", e.Pass.Name, e.Unit(), p.text(c, e))
	}
	if p.Changed {
		p.printChange(c, e, before, p.text(c, e))
	}
	return change
}

func (p *Printer) printChange(c *pipeline.Context, e *pipeline.Execution, before, after string) {
	if before == after {
		if !p.Quiet {
			c.Printf("*** IR Dump After %s on %s omitted because no change ***\n", e.Pass.Name, e.Unit())
		}
		return
	}
	c.Printf("*** IR Dump After %s on %s ***\n", e.Pass.Name, e.Unit())
	if !p.Diff {
		c.Printf("%s", after)
		return
	}
	for _, line := range linediff.Compare(before, after) {
		c.Printf("%c%s\n", line.Mark, line.Text)
	}
}

func (p *Printer) wants(f *ir.Function) bool {
	return p.Functions == nil || slices.Contains(p.Functions, f.Name())
}

func (p *Printer) text(c *pipeline.Context, e *pipeline.Execution) string {
	if e.Function == nil && e.Component == nil && p.Functions == nil {
		return text.String(c.Module())
	}
	var b strings.Builder
	for _, f := range e.Functions(c) {
		if p.wants(f) {
			_ = text.WriteFunction(&b, f) // a Builder never fails
		}
	}
	return b.String()
}
