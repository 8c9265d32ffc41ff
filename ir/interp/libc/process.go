// Package libc runs whole programs in the interpreter, with a small C library:
// formatted output, the standard streams, the heap, strings and mathematics.
// A program reaches nothing of the host but the streams that it is given.
package libc

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/interp"
)

// Options describe a process. A nil stream is empty, or discards.
type Options struct {
	// Machine has the budgets and the chooser. Its Extern, if set, answers the
	// calls that this library does not know.
	Machine interp.Options
	// Args is argv, with the program's name first.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// A process is the state of the library during one run.
type process struct {
	options Options
	module  *ir.Module
	machine *interp.Machine
	stdin   *bufio.Reader
	stdout  *bufio.Writer
	streams map[*interp.Object]io.Writer // by FILE; nil for stdin
	errno   interp.Value
	atExit  []handler
}

// A handler is a function to be called before or after main.
type handler struct {
	function *ir.Function
	args     []interp.Value
}

// Run runs the module's constructors, its main function, the exit handlers and
// the destructors. A program that ends normally has the outcome Exited.
func Run(ctx context.Context, module *ir.Module, options Options) interp.Result {
	p := &process{
		options: options, module: module, streams: map[*interp.Object]io.Writer{},
		stdin:  bufio.NewReader(cmp.Or[io.Reader](options.Stdin, strings.NewReader(""))),
		stdout: bufio.NewWriter(cmp.Or(options.Stdout, io.Discard)),
	}
	machine := options.Machine
	machine.Extern, machine.InitGlobal = p.answer, p.initGlobal
	p.machine = interp.New(module, machine)
	result := p.run(ctx)
	if err := p.stdout.Flush(); err != nil && result.Outcome == interp.Exited {
		result.Outcome, result.Reason = interp.Trapped, err.Error()
	}
	return result
}

func (p *process) run(ctx context.Context) interp.Result {
	main := p.module.Function("main")
	if main == nil || main.IsDeclaration() {
		return interp.Result{Outcome: interp.Unsupported, Reason: "the module does not define main"}
	}
	args, err := p.mainArgs(main.Signature())
	if err != nil {
		return interp.Result{Outcome: interp.OutOfBudget, Reason: err.Error()}
	}
	p.atExit = p.structors("llvm.global_dtors")
	var result interp.Result
	for _, h := range append(p.structors("llvm.global_ctors"), handler{main, args}) {
		if result = p.machine.Run(ctx, h.function, h.args...); result.Outcome != interp.Returned {
			break
		}
	}
	for status := result.Value; result.Outcome == interp.Returned || result.Outcome == interp.Exited; {
		if result.Outcome == interp.Exited {
			status = result.Value
		}
		last := len(p.atExit) - 1
		if last < 0 {
			return p.exit(result, status)
		}
		h := p.atExit[last]
		p.atExit = p.atExit[:last]
		result = p.machine.Run(ctx, h.function, h.args...)
	}
	return result
}

func (p *process) exit(result interp.Result, status interp.Value) interp.Result {
	if status.Type() == nil || !status.Type().IsInt() {
		status = interp.Zero(p.module.Int(32))
	}
	if result.Outcome, result.Value = interp.Exited, status; !status.IsDefined() {
		result.Outcome, result.Reason = interp.Undefined, "the exit status is "+status.String()
	}
	return result
}

// structors returns the functions of llvm.global_ctors or llvm.global_dtors, by priority.
func (p *process) structors(name string) []handler {
	list := p.module.Lookup(name)
	if list == nil || list.Init() == nil || list.Init().Op() != ir.OpAggregate {
		return nil
	}
	entries := list.Init().AppendOperands(nil)
	entries = slices.DeleteFunc(entries, func(entry *ir.Value) bool { return entry.Op() != ir.OpAggregate })
	priority := func(entry *ir.Value) uint64 {
		n, _ := entry.Operand(0).Int()
		return n.Uint64()
	}
	slices.SortStableFunc(entries, func(a, b *ir.Value) int { return cmp.Compare(priority(a), priority(b)) })
	var handlers []handler
	for _, entry := range entries {
		if f, ok := entry.Operand(1).AsFunction(); ok {
			handlers = append(handlers, handler{function: f})
		}
	}
	return handlers
}

// mainArgs returns as many of argc, argv and an empty environment as main takes.
func (p *process) mainArgs(signature *ir.Type) ([]interp.Value, error) {
	params, ptr := signature.Params(), p.module.Ptr()
	if len(params) == 0 || !params[0].IsInt() {
		return nil, nil
	}
	var pointers []interp.Value
	for _, arg := range p.options.Args {
		chars := make([]interp.Value, len(arg)+1)
		for i, c := range []byte(arg + "\x00") {
			chars[i] = interp.Int(p.module.Int(8), int64(c))
		}
		pointer, err := p.newArray("an argument of main", chars)
		if err != nil {
			return nil, err
		}
		pointers = append(pointers, pointer)
	}
	argv, err := p.newArray("argv", append(pointers, interp.Zero(ptr)))
	if err != nil {
		return nil, err
	}
	argc := int64(len(pointers))
	args := []interp.Value{interp.Int(params[0], argc), argv, argv.Offset(argc * int64(ptr.Size()))}
	return args[:min(len(params), len(args))], nil
}

// newArray returns a pointer to a new object that holds the elements.
func (p *process) newArray(name string, elems []interp.Value) (interp.Value, error) {
	t := ir.ArrayOf(elems[0].Type(), uint64(len(elems)))
	o, err := p.machine.NewObject(name, t.Size(), t.Align())
	if err == nil {
		err = o.Store(0, interp.Aggregate(t, elems))
	}
	if err != nil {
		return interp.Value{}, err
	}
	return o.Pointer(p.module.Ptr())
}

// initGlobal points the C library's stream variables at their FILEs. If memory
// has run out they stay null, and using them stops the program.
func (p *process) initGlobal(o *interp.Object) {
	var w io.Writer
	switch name := o.Site().Name(); name {
	case "stdout", "__stdoutp":
		w = p.stdout
	case "stderr", "__stderrp":
		w = cmp.Or(p.options.Stderr, io.Discard)
	case "stdin", "__stdinp":
	default:
		if p.options.Machine.InitGlobal != nil {
			p.options.Machine.InitGlobal(o)
		}
		return
	}
	if g, _ := o.Site().AsGlobal(); g.IsDeclaration() {
		if file, err := p.newArray("FILE", []interp.Value{interp.Zero(p.module.Int(8))}); err == nil && o.Store(0, file) == nil {
			object, _ := file.Object()
			p.streams[object] = w
		}
	}
}
