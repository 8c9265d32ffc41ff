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
// changes. A test that checks no IR, or is expected to fail, is only run.
func (r *Runner) Update(ctx context.Context, test Test) Result {
	recorder := &recorder{path: test.Path}
	result := r.run(ctx, test, map[string]command.Func{"FileCheck": recorder.run, "ir-filecheck": recorder.run})
	if result.Status == Pass {
		changed, err := rewrite(ctx, test.Path, recorder.outputs)
		if err != nil {
			result.Status, result.Reason = Unresolved, fmt.Sprintf("%s: not updated: %v", test.Name, err)
			return result
		}
		result.Updated = changed
	} else if result.Status == Timeout {
		return result
	}
	rerun := r.Run(ctx, test)
	rerun.Updated = result.Updated
	return rerun
}

func rewrite(ctx context.Context, path string, outputs []checkgen.Output) (changed bool, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return false, err
	}
	mark, isUTF8 := bytes.CutSuffix(data, text)
	if !isUTF8 {
		return false, errors.New("the file is UTF-16; save it as UTF-8")
	}
	updated, err := checkgen.Rewrite(string(text), outputs)
	if err != nil || updated == string(text) {
		return false, err
	}
	return true, atomicfile.WriteBytes(ctx, path, append(mark, updated...))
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
