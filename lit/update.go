package lit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/atomicfile"
	"github.com/ir-opt/iropt/internal/textfile"
	"github.com/ir-opt/iropt/lit/internal/checkgen"
)

// Update rewrites the CHECK lines in the functions of a test from the IR that
// its RUN lines give to FileCheck, and then runs it. Nothing else in the file
// changes, and if the test fails with the new lines it keeps the old ones. A
// test that checks no IR, or is expected to fail, is only run.
func (r *Runner) Update(ctx context.Context, test Test) Result {
	recorder := &recorder{path: test.Path}
	result := r.run(ctx, test, map[string]command.Func{"FileCheck": recorder.run, "ir-filecheck": recorder.run})
	if result.Status == Timeout {
		return result
	} else if result.Status != Pass {
		return r.Run(ctx, test)
	}
	result, err := r.replaceChecks(ctx, test, recorder.outputs)
	if err != nil {
		return Result{Test: test, Status: Unresolved, Reason: fmt.Sprintf("%s: cannot update: %v", test.Name, err)}
	}
	return result
}

func (r *Runner) replaceChecks(ctx context.Context, test Test, outputs []checkgen.Output) (Result, error) {
	old, err := os.ReadFile(test.Path)
	if err != nil {
		return Result{}, err
	}
	updated, err := rewrite(old, outputs)
	if err != nil {
		return Result{}, err
	}
	if bytes.Equal(updated, old) {
		return r.Run(ctx, test), nil
	}
	if err := atomicfile.WriteBytes(ctx, test.Path, updated); err != nil {
		return Result{}, err
	}
	result := r.Run(ctx, test)
	if result.Updated = result.Status == Pass; result.Updated {
		return result, nil
	}
	result.Reason = "not updated, because it fails with the new CHECK lines (do checks outside its functions conflict with them?): " + result.Reason
	return result, atomicfile.WriteBytes(context.WithoutCancel(ctx), test.Path, old)
}

// rewrite returns a test file with fresh checks, and with its byte-order mark.
func rewrite(data []byte, outputs []checkgen.Output) ([]byte, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	mark, isUTF8 := bytes.CutSuffix(data, []byte(text))
	if !isUTF8 {
		return nil, errors.New("the file is UTF-16; save it as UTF-8")
	}
	updated, err := checkgen.Rewrite(text, outputs)
	return slices.Concat(mark, []byte(updated)), err
}

// A recorder stands in for FileCheck, and keeps what a test would check against itself.
type recorder struct {
	path    string
	mu      sync.Mutex
	outputs []checkgen.Output
}

func (r *recorder) run(_ context.Context, call command.Call) int {
	prefixes, input := scanCheckFlags(call.Args)
	text, err := call.ReadFile(input)
	if err != nil {
		fmt.Fprintln(call.Stderr, err)
		return 2
	}
	if slices.ContainsFunc(call.Args, func(arg string) bool { return filepath.Clean(call.Path(arg)) == r.path }) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.outputs = append(r.outputs, checkgen.Output{Prefixes: prefixes, Text: string(text)})
	}
	return 0
}

// scanCheckFlags picks the prefixes and the input out of FileCheck's arguments.
func scanCheckFlags(args []string) (prefixes []string, input string) {
	input = "-"
	for i, arg := range args {
		name, value, attached := strings.Cut(arg, "=")
		if !attached && i+1 < len(args) {
			value = args[i+1]
		}
		switch strings.Replace(name, "--", "-", 1) {
		case "-check-prefix", "-check-prefixes":
			prefixes = append(prefixes, strings.Split(value, ",")...)
		case "-input-file":
			input = value
		}
	}
	if prefixes == nil {
		prefixes = []string{"CHECK"}
	}
	return prefixes, input
}
