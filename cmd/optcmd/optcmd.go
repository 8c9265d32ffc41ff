// Package optcmd is the command ir-opt. A program gets its whole command line, with passes of its
// own beside the usual ones, by one call:
//
//	func main() { optcmd.Main(mypass.Pass) }
package optcmd

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
)

const name = "ir-opt"

// Main runs ir-opt as the process, and exits. Unlike [Run], it also tunes the garbage collector.
func Main(own ...pipeline.Pass) {
	command.Main(func(ctx context.Context, call command.Call) int {
		return (&invocation{Call: call, ownsProcess: true}).main(ctx, own)
	})
}

// Run is ir-opt as a [command.Func].
func Run(ctx context.Context, call command.Call) int { return With()(ctx, call) }

// With returns an ir-opt that has further passes, for lit tests of those.
func With(own ...pipeline.Pass) command.Func {
	return func(ctx context.Context, call command.Call) int { return (&invocation{Call: call}).main(ctx, own) }
}

// An invocation is one run of the command.
type invocation struct {
	command.Call
	flags
	ownsProcess bool
	known       []pipeline.Pass

	source      []byte
	inputFormat iropt.Format
	progress    *progress
	reports     reports
}

func (in *invocation) main(ctx context.Context, own []pipeline.Pass) int {
	in.known = append(passes.All(), own...)
	set := in.flags.declare(in.known)
	if err := in.flags.parse(set, in.Args, in.known); err != nil {
		return set.Report(in.Call, err, 1)
	}
	err := in.profiled(ctx, func() error { return in.run(ctx) })
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		fmt.Fprintf(in.Stderr, "%s: interrupted\n", name)
	} else {
		files.Report(in.Call, name, err)
	}
	if fault, ok := errors.AsType[*pipeline.PassError](err); ok {
		in.leaveReproducer(ctx, fault)
	}
	return 1
}

func (in *invocation) run(ctx context.Context) error {
	if in.version {
		return writeVersion(in.Stdout)
	}
	if in.listPasses {
		return writePasses(in.Stdout, in.known)
	}
	p, err := pipeline.Parse(in.passes, in.known)
	if err != nil {
		return err
	}
	if in.printPipeline {
		_, err := fmt.Fprintln(in.Stdout, p)
		return err
	}
	if err := in.optimize(ctx, p); err != nil {
		return err
	}
	return in.writeReports(ctx)
}

func (in *invocation) optimize(ctx context.Context, p *pipeline.Pipeline) error {
	data, err := files.Read(in.Call, in.input, in.reserveHeap)
	if err != nil {
		return err
	}
	in.source = data
	in.progress = startProgress(in.Stderr)
	defer in.progress.stop()

	in.beginPhase("reading")
	m, err := in.decode(data)
	if err != nil {
		return err
	}
	in.beginPhase("verifying and optimizing")
	in.prepare(m)
	if err := in.runPipeline(ctx, p, m); err != nil {
		return err
	}
	in.beginPhase("writing")
	defer in.reports.endPhase()
	return in.writeOutput(ctx, m)
}

func (in *invocation) beginPhase(phase string) {
	in.reports.beginPhase(phase)
	in.progress.setPhase(phase)
}

// messages returns standard error, for use while progress may be showing there.
func (in *invocation) messages() io.Writer {
	if in.progress != nil {
		return in.progress
	}
	return in.Stderr
}

func (in *invocation) warn(warning *ir.Error) { fmt.Fprintln(in.messages(), warning.Text("warning")) }

// prepare applies the flags that change the module before any pass.
func (in *invocation) prepare(m *ir.Module) {
	if in.stripDebug {
		debuginfo.Strip(m)
	}
	for _, f := range m.Functions() {
		if _, ok := f.Attrs().Func().Text("target-cpu"); in.cpu != "" && !ok {
			f.AddAttrs(ir.OnFunc, ir.StringAttr("target-cpu", in.cpu))
		}
		if features := in.features; features != "" {
			if earlier, _ := f.Attrs().Func().Text("target-features"); earlier != "" {
				features = earlier + "," + features
			}
			f.AddAttrs(ir.OnFunc, ir.StringAttr("target-features", features))
		}
	}
}
