package optcmd

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/passes/reduce"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/pipeline/instrument"
)

// A replay runs passes again after one has failed, silently and on one worker. The result of a run
// never depends on its workers, so the same fault comes back, and runs that succeed need save nothing.
type replay struct {
	flags
	known  []pipeline.Pass
	module string // the text that passes are run on
}

func (r *replay) silent() *invocation {
	return &invocation{Call: command.Call{Stderr: io.Discard}, flags: r.flags, known: r.known}
}

// leaveReproducer writes a module and the command that fails on it, and says where they are.
func (in *invocation) leaveReproducer(ctx context.Context, fault *pipeline.PassError) {
	r := replay{flags: in.flags, known: in.known}
	r.verifyEach = r.verifyEach || fault.Pass == ""
	m, err := r.silent().decode(in.source)
	if err != nil {
		return
	}
	in.prepare(m)
	r.module = text.String(m)
	r.narrow(ctx)
	if ctx.Err() != nil {
		return
	}
	args := r.arguments()
	contents := "; RUN: " + name + " " + strings.ReplaceAll(args, "%", "%%") + " %s\n\n" + r.module
	dir := cmp.Or(in.reproducerDir, in.Env("TMPDIR"), os.TempDir())
	digest := sha256.Sum256([]byte(contents))
	file := filepath.Join(dir, fmt.Sprintf("%s-fault-%x.ll", name, digest[:6]))
	if err := createInSharedDir(in.Path(file), contents); err != nil {
		fmt.Fprintf(in.Stderr, "%s: warning: no reproducer: %v\n", name, files.Error("write", file, err))
		return
	}
	program := name
	if in.ownsProcess {
		program = shellWord(os.Args[0]) // which may have passes that ir-opt lacks
	}
	fmt.Fprintf(in.Stderr, "%s: note: wrote a reproducer; to see the fault again, run\n  %s %s %s\n", name, program, args, shellWord(file))
}

// createInSharedDir follows no link that somebody else may have put at path, and keeps the file private.
func createInSharedDir(path, contents string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".tmp-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(contents)
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// narrow makes r the failing pass alone, on the smallest of a few parts of its input on which it
// still fails. If there is none, r stays the whole pipeline on the whole input.
func (r *replay) narrow(ctx context.Context) {
	started := 0
	_, fault := r.run(ctx, func(_ *pipeline.Context, _ *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
		started++
		return run()
	})
	if fault == nil || fault.Pass == "" {
		return
	}
	var culprits []*ir.Function
	m, _ := r.run(ctx, func(c *pipeline.Context, e *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
		if started--; started > 0 {
			return run()
		}
		if e.Function != nil || e.Component != nil {
			culprits = e.Functions(c)
		} else if len(fault.Functions) == 1 { // a module pass failed in its work on one function
			culprits = append(culprits, c.Module().Function(fault.Unit))
		}
		c.Fail(errors.New("stopped before the faulty pass"))
		return pipeline.Unchanged
	})
	if m == nil || ctx.Err() != nil || verify.Module(m, verify.Options{Workers: 1}) != nil {
		return
	}
	alone, whole := *r, text.String(m)
	alone.passes, alone.bisect = fault.Pass, false
	for _, part := range []struct{ all, deep, debugInfo bool }{{}, {debugInfo: true}, {deep: true}, {all: true}} {
		alone.module = whole
		if !part.all {
			alone.module = extract(whole, positions(m, culprits), part.deep, part.debugInfo)
		}
		if _, again := alone.run(ctx); again != nil && again.Fault == fault.Fault {
			*r = alone
			return
		}
	}
}

func positions(m *ir.Module, functions []*ir.Function) (indices []int) {
	for i, f := range m.Functions() {
		if slices.Contains(functions, f) {
			indices = append(indices, i)
		}
	}
	return indices
}

// extract returns the part of a module's text that the functions at those positions need.
func extract(module string, functions []int, deep, debugInfo bool) string {
	m, err := text.ReadString("", module, text.ReadOptions{})
	if err != nil || functions == nil {
		return module
	}
	var keep []*ir.Function
	for _, i := range functions {
		keep = append(keep, m.Functions()[i])
	}
	if !debugInfo {
		debuginfo.Strip(m)
	}
	reduce.Extract(m, keep, deep)
	return text.String(m)
}

// run returns the module as the passes left it, and the fault of a pass if there was one.
func (r *replay) run(ctx context.Context, hooks ...pipeline.Hook) (*ir.Module, *pipeline.PassError) {
	p, err := pipeline.Parse(r.passes, r.known)
	if err != nil {
		return nil, nil
	}
	m, err := text.ReadString("", r.module, text.ReadOptions{})
	if err != nil {
		return nil, nil
	}
	if r.bisect {
		hooks = slices.Insert(hooks, 0, instrument.Bisect(r.bisectLimit))
	}
	err = r.silent().runWith(ctx, p, m, pipeline.Options{Workers: 1, Flags: r.passFlags, VerifyEach: r.verifyEach, Hooks: hooks})
	fault, _ := errors.AsType[*pipeline.PassError](err)
	return m, fault
}

// arguments returns those of the command that does what r does, but for the file's name.
func (r *replay) arguments() string {
	var words []string
	add := func(wanted bool, flag, value string) {
		if wanted && value == "" {
			words = append(words, "-"+flag)
		} else if wanted {
			words = append(words, "-"+flag+"="+shellWord(value))
		}
	}
	add(r.passes != "", "passes", r.passes)
	for _, flag := range slices.Sorted(maps.Keys(r.passFlags)) {
		words = append(words, "-"+flag+"="+shellWord(r.passFlags[flag]))
	}
	add(r.verifyEach, "verify-each", "")
	add(r.validateEach != "", "validate-each", r.validateEach)
	add(r.validation.Trials != 0, "validate-trials", strconv.Itoa(r.validation.Trials))
	add(r.validation.Effort != 0, "validate-effort", strconv.Itoa(r.validation.Effort))
	add(r.validation.NoUndef, "validate-no-undef", "")
	add(r.bisect, "opt-bisect-limit", strconv.Itoa(r.bisectLimit))
	return strings.Join(append(words, "-disable-output"), " ")
}

// shellWord quotes text for a shell, on one line.
func shellWord(text string) string {
	quoted, _ := syntax.Quote(text, syntax.LangBash) // it refuses only NUL, which no argument can hold
	return quoted
}
