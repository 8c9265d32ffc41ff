// Package reducecmd is the command ir-reduce, which shrinks a module while a script still accepts it.
package reducecmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/cliflag"
	"github.com/ir-opt/iropt/passes/reduce"
)

const (
	name = "ir-reduce"
	// maxWorkers keeps a mistyped -j from taking all memory.
	maxWorkers = 256
)

// An invocation is one run of the command.
type invocation struct {
	command.Call
	input, output string
	workers       int
	quiet         bool
	script        script
	progress      progress
}

// Run is ir-reduce. It exits with 0 once nothing more can be removed, and otherwise with 1.
func Run(ctx context.Context, call command.Call) int {
	in := &invocation{Call: call, output: "reduced.ll"}
	flags := cliflag.NewSet(name, "-test SCRIPT [flags] FILE", "Shrinks a module while the script, which is given a file's name, keeps exiting with 0.")
	flags.String(&in.script.program, "test", "SCRIPT", "the program that judges a candidate")
	flags.Strings(&in.script.args, "test-arg", "ARG", "an argument for the script, before the file; may be repeated")
	flags.String(&in.output, "o", "FILE", "where to keep the best so far; reduced.ll by default").Alias("output")
	flags.Count(&in.workers, "j", "N", "how many candidates to try at once; one for each core by default").Prefix()
	flags.Duration(&in.script.limit, "timeout", "SECONDS", "the limit for one test; by default ten times what the input takes, and at least 5 s")
	flags.Bool(&in.quiet, "q", "show no progress")
	inputs, err := flags.Parse(call.Args)
	if err == nil && (len(inputs) != 1 || in.script.program == "") {
		err = errors.New("expected -test SCRIPT and one input")
	}
	if err != nil {
		return flags.Report(call, err, 1)
	}
	in.input = inputs[0]
	if err := in.run(ctx); err != nil {
		files.Report(call, name, err)
		return 1
	}
	return 0
}

func (in *invocation) run(ctx context.Context) error {
	for _, file := range []string{in.input, in.script.program} {
		if in.isOutput(file) {
			return fmt.Errorf("the output would replace '%s'; choose another with -o", file)
		}
	}
	m, err := files.ReadModule(in.Call, in.input)
	if err != nil {
		return err
	}
	if err := in.script.open(in.Call); err != nil {
		return err
	}
	defer in.script.close()

	in.progress = progress{out: in.Stderr, start: time.Now(), last: time.Now()}
	if in.quiet {
		in.progress.out = io.Discard
	}
	best, err := reduce.Run(ctx, m, in.test, reduce.Options{Workers: min(in.workers, maxWorkers), Improved: in.improved})
	if errors.Is(err, reduce.ErrRejected) {
		return fmt.Errorf("'%s' does not accept '%s': %s", in.script.program, in.input, in.script.firstOutcome)
	}
	if best == "" {
		return err
	}
	if err := in.save(best); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return fmt.Errorf("interrupted; the best so far is in '%s'", in.output)
	}
	if err == nil {
		in.progress.report("done: %s in '%s'", size(best), in.output)
	}
	return err
}

func (in *invocation) isOutput(file string) bool {
	a, errA := os.Stat(in.Path(file))
	if stdin, ok := in.Stdin.(*os.File); ok && file == "-" {
		a, errA = stdin.Stat()
	}
	b, errB := os.Stat(in.Path(in.output))
	return errA == nil && errB == nil && os.SameFile(a, b)
}

func (in *invocation) test(ctx context.Context, candidate string) (bool, error) {
	defer in.progress.tested()
	return in.script.accepts(ctx, candidate)
}

func (in *invocation) improved(best, removed string) error {
	in.progress.report("%s, after removing %s", size(best), removed)
	if info, err := os.Stat(in.Path(in.output)); in.output == "-" || err == nil && !info.Mode().IsRegular() {
		return nil // a stream gets only the result
	}
	return in.save(best)
}

func (in *invocation) save(best string) error {
	fill := files.Text(best)
	if filepath.Ext(in.output) == ".bc" {
		m, err := iropt.Read("", []byte(best), iropt.ReadOptions{})
		if err != nil {
			return err
		}
		fill = func(w io.Writer) error { return iropt.Write(w, m, iropt.WriteOptions{Format: iropt.Bitcode}) }
	}
	// An interrupt is when saving matters most, so it does not cancel this.
	return files.Write(context.Background(), in.Call, in.output, fill)
}

func size(text string) string {
	return fmt.Sprintf("%d lines, %d bytes", strings.Count(text, "\n"), len(text))
}
