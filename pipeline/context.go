package pipeline

import (
	"fmt"
	"io"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
)

// A Context is what one worker offers to the pass that it is running.
type Context struct {
	// Cache holds the analyses of a function pass's function. Other passes call [Context.Focus].
	Cache *analysis.Cache

	run    *run
	worker int
	arena  ir.Arena
	counts map[counter]int // nil unless statistics are wanted
	spare  analysis.Cache  // for checking Cache

	step  *step // the running pass
	unit  unit
	state *state // of the function that a function pass is running on
	log   *log   // of the running job
}

// Scratch returns this worker's one T, which starts as zero and is never cleared. It is how a pass
// reuses its tables and work lists from function to function. T should be private to the pass, and
// nothing that an earlier function left in it may affect the result.
func Scratch[T any](c *Context) *T { return analysis.Scratch[T](c.Cache) }

// Module returns the module that the pipeline is running on.
func (c *Context) Module() *ir.Module { return c.run.module }

// Target returns what is known of the machine that the module is for.
func (c *Context) Target() *analysis.Target { return c.run.target }

// Worker returns the number of this worker, from 0. No result may depend on it.
func (c *Context) Worker() int { return c.worker }

// Focus turns c.Cache to f and returns it, for module and call-graph passes. Results are dropped
// when the focus moves to another function; after editing f, the pass calls [Context.Invalidate].
func (c *Context) Focus(f *ir.Function) *analysis.Cache {
	if c.Cache.Function() != f {
		c.Cache.Reset(f)
	}
	return c.Cache
}

// Invalidate drops the analyses that a change has outdated, so that a pass can fetch fresh ones
// after its own edits. The pass must still report the change when it returns.
func (c *Context) Invalidate(change Change) {
	switch change {
	case Unchanged:
	case ChangedInstructions:
		c.Cache.InstructionsChanged()
	default:
		c.Cache.CFGChanged()
	}
}

// Canceled reports whether the run is being abandoned. The pipeline asks between passes; a pass
// that can take seconds should ask too, and may then return with its work half done.
func (c *Context) Canceled() bool { return c.run.cancelled.Load() }

// Count adds n to a statistic of the running pass. What is counted is a constant phrase, such as
// "instructions removed".
func (c *Context) Count(what string, n int) {
	if c.counts != nil && n != 0 {
		c.counts[counter{c.step.info.Name, what}] += n
	}
}

// Output returns where a pass prints. The text reaches [Options.Output] in the order of the
// functions or components, whichever worker wrote it.
func (c *Context) Output() io.Writer { return c.log }

// Printf prints to [Context.Output].
func (c *Context) Printf(format string, args ...any) { fmt.Fprintf(c.log, format, args...) }

// WriteFile hands a file to [Options.WriteFile], in the same order. A name that is made from the
// input's text must be made safe first.
func (c *Context) WriteFile(name string, data []byte) { c.log.add(event{file: &file{name, data}}) }

// Errorf fails the run once the pass returns, for input that it cannot handle. The message points
// at an instruction or global, if at is not nil. Only the first error counts.
func (c *Context) Errorf(at *ir.Value, format string, args ...any) {
	c.Fail(c.errorAt(at, fmt.Sprintf(format, args...)))
}

// Fail is [Context.Errorf] for an error that is already made. It ignores nil.
func (c *Context) Fail(err error) {
	if c.log.err == nil {
		c.log.err = err
	}
}

// Failed reports whether the running job has failed, so that its IR may be broken.
func (c *Context) Failed() bool { return c.log.err != nil }

func (c *Context) stopped() bool { return c.Failed() || c.Canceled() }

// Warnf tells the user of something that does not stop the run.
func (c *Context) Warnf(at *ir.Value, format string, args ...any) {
	c.log.add(event{warning: c.errorAt(at, fmt.Sprintf(format, args...))})
}

func (c *Context) errorAt(at *ir.Value, message string) *ir.Error {
	err := &ir.Error{Source: c.run.module.Source, Message: message}
	if at != nil {
		err.Pos = at.Pos()
	}
	return err
}
