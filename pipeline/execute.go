package pipeline

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/ir-opt/iropt/ir"
)

// An Execution is one pass running on one function, component or module.
type Execution struct {
	Pass Info
	Text string // the pass as it was written, with its parameters

	// At most one of these is set, and neither if the pass works on the whole module.
	Function  *ir.Function
	Component *Component

	firstEvent int // in the log of its job
}

// Functions returns the functions that the execution may change. For a module, declarations are among them.
func (e *Execution) Functions(c *Context) []*ir.Function {
	switch {
	case e.Function != nil:
		return []*ir.Function{e.Function}
	case e.Component != nil:
		return e.Component.functions
	}
	return c.Module().Functions()
}

// Remarks returns those that the execution has made so far. There are none unless [Options.Remark] is set.
func (e *Execution) Remarks(c *Context) (remarks []Remark) {
	for _, event := range c.log.events[e.firstEvent:] {
		if event.remark != nil {
			remarks = append(remarks, *event.remark)
		}
	}
	return remarks
}

// Unit names what the pass runs on: "f" for a function, "(f, g)" for a component, or "[module]".
func (e *Execution) Unit() string {
	const mostNames = 8
	if e.Function != nil {
		return e.Function.Name()
	}
	if e.Component == nil {
		return "[module]"
	}
	var names []string
	for _, f := range e.Component.functions {
		if len(names) == mostNames {
			names = append(names, "...")
			break
		}
		names = append(names, f.Name())
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// A Hook surrounds the execution of a pass, on the worker that runs it. It calls run and returns
// its result, or skips the pass and returns Unchanged. It may look at what the pass may, print with
// [Context.Output] and stop the run with [Context.Fail]. If [Context.Failed] is true after run, the
// IR may be broken. Hooks do not see passes that the pipeline itself skips.
type Hook func(c *Context, e *Execution, run func() Change) Change

// A PassError is a fault of a pass and not of the input: it panicked, broke the IR or misreported
// its change.
type PassError struct {
	Pass      string         // with its parameters; empty if only the check of the output found the fault
	Unit      string         // see [Execution.Unit]
	Functions []*ir.Function // that the pass ran on; nil for a module
	Fault     string         // what the pass did, such as "panicked"
	Err       error
}

// Error names the pass and what it ran on, where those are known, and then the fault.
func (e *PassError) Error() string {
	if e.Pass == "" {
		return fmt.Sprintf("a pass %s; -verify-each tells which\n%v", e.Fault, e.Err)
	}
	return fmt.Sprintf("the pass '%s' %s on %s\n%v", e.Pass, e.Fault, e.Unit, e.Err)
}

// Unwrap returns Err.
func (e *PassError) Unwrap() error { return e.Err }

// Blame fails the run with a [*PassError] for the execution, unless err is nil.
func (e *Execution) Blame(c *Context, fault string, err error) {
	if err == nil {
		return
	}
	blame := &PassError{Pass: e.Text, Unit: e.Unit(), Fault: fault, Err: err}
	if e.Function != nil || e.Component != nil {
		blame.Functions = e.Functions(c)
	}
	c.Fail(blame)
}

// panicError describes a panic, from the deferred function that recovered it. Unlike a full trace
// it has no addresses and no frames of the scheduler, so it is the same in every run.
func panicError(cause any) error {
	const mostFrames = 16
	text := fmt.Sprint("panic: ", cause)
	var callers [mostFrames]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.Contains(frame.Function, "/pipeline.(*Context).invoke") || strings.Contains(frame.Function, "/pipeline.(*run).") {
			break
		}
		if !strings.HasPrefix(frame.Function, "runtime.") {
			text += fmt.Sprintf("\n  %s\n      %s:%d", frame.Function, frame.File, frame.Line)
		}
	}
	return errors.New(text)
}

// A unit is the part of an Execution that changes from one to the next.
type unit struct {
	function  *ir.Function
	component *Component
}

// execution describes the step that is about to run, or is running.
func (c *Context) execution() *Execution {
	return &Execution{c.step.info, c.step.text, c.unit.function, c.unit.component, len(c.log.events)}
}

// execute runs a step inside the hooks.
func (c *Context) execute(s *step, u unit) (change Change) {
	c.step, c.unit = s, u
	defer c.recoverPass()
	if len(c.run.Hooks) == 0 {
		return c.invoke()
	}
	return c.runHooks(c.run.Hooks, c.execution())
}

func (c *Context) recoverPass() {
	if cause := recover(); cause != nil {
		c.execution().Blame(c, "panicked", panicError(cause))
	}
}

func (c *Context) runHooks(hooks []Hook, e *Execution) Change {
	if len(hooks) == 0 {
		defer c.recoverPass() // so that the hooks see the failure
		return c.invoke()
	}
	return hooks[0](c, e, func() Change { return c.runHooks(hooks[1:], e) })
}

func (c *Context) invoke() (change Change) {
	switch {
	case c.unit.function != nil:
		change = c.step.onFunction(c, c.unit.function)
	case c.unit.component != nil:
		change = c.step.onComponent(c, c.unit.component)
	default:
		change = c.step.onModule(c, c.Module())
	}
	c.Invalidate(change)
	c.Cache.EndPass()
	return change
}
