// Package lit runs tests written as RUN lines, in the manner of LLVM's lit, in
// an embedded shell whose commands may be Go functions. docs/testing.md describes
// the tests and their configuration.
//
// [Find] lists tests and a [Runner] runs them. Package littest does both from a
// Go test.
package lit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/textfile"
	"github.com/ir-opt/iropt/lit/internal/shell"
)

// DefaultTimeout limits a test when neither the runner nor the configuration does.
const DefaultTimeout = time.Minute

// A Runner runs tests. Its methods may be called from several goroutines.
type Runner struct {
	// Commands run in this process, and hide programs of the same name.
	Commands map[string]command.Func
	// Env is the environment, as NAME=VALUE. Nil means that of the process.
	Env []string
	// Features are available besides those of the configuration.
	Features []string
	// Timeout, if not zero, overrides the configuration's limit for one test.
	Timeout time.Duration
	// KeepIn, if set, is a directory in which each test's files stay afterwards.
	KeepIn string
}

// Status is the verdict on a test, spelled as lit does.
type Status string

// The verdicts.
const (
	Pass        Status = "PASS"
	XFail       Status = "XFAIL"       // failed, as its XFAIL line expects
	Unsupported Status = "UNSUPPORTED" // not run, because of REQUIRES or UNSUPPORTED
	Fail        Status = "FAIL"
	XPass       Status = "XPASS" // passed in spite of its XFAIL line
	Timeout     Status = "TIMEOUT"
	Unresolved  Status = "UNRESOLVED" // malformed, unreadable or interrupted
)

// Failed reports whether the status should fail a run.
func (s Status) Failed() bool { return s != Pass && s != XFail && s != Unsupported }

// A Result is the outcome of one test.
type Result struct {
	Test    Test
	Status  Status
	Reason  string // one line on why the status is not Pass
	Log     string // each command that ran, with its output
	Elapsed time.Duration
	Updated bool // Update changed the file
	// MissingCommands are the configured commands that an unsupported test
	// requires and that are not installed.
	MissingCommands []string
}

// Run runs one test.
func (r *Runner) Run(ctx context.Context, test Test) Result { return r.run(ctx, test, nil) }

// Each calls do for every test, on at most workers goroutines (all cores if 0),
// and passes each result to report in the order of the tests. Once ctx ends, no
// further test starts.
func Each(ctx context.Context, tests []Test, workers int, do func(context.Context, Test) Result, report func(Result)) {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	queue := make(chan chan Result, len(tests))
	go func() {
		defer close(queue)
		var group errgroup.Group
		group.SetLimit(workers)
		for _, test := range tests {
			result := make(chan Result, 1)
			queue <- result
			group.Go(func() error {
				defer close(result)
				if ctx.Err() == nil {
					result <- do(ctx, test)
				}
				return nil
			})
		}
	}()
	for pending := range queue {
		if result, started := <-pending; started {
			report(result)
		}
	}
}

// run is Run with some commands replaced, whatever the configuration says of them.
func (r *Runner) run(ctx context.Context, test Test, overrides map[string]command.Func) Result {
	start := time.Now()
	result := Result{Test: test}
	if err := r.judge(ctx, &result, overrides); err != nil {
		result.Status, result.Reason = Unresolved, err.Error()
	}
	result.Elapsed = time.Since(start)
	return result
}

func (r *Runner) judge(ctx context.Context, result *Result, overrides map[string]command.Func) error {
	test := result.Test
	text, err := textfile.Read(test.Path)
	if err != nil {
		return err
	}
	script, err := parseScript(test.Name, text)
	if err != nil {
		return err
	}
	dir, err := r.makeDir(test)
	if err != nil {
		return err
	}
	if r.KeepIn == "" {
		defer os.RemoveAll(dir)
	}
	env := r.environment(test.config, dir)
	commands := r.resolve(test.config, env, overrides)
	features := r.features(test.config, commands)
	if result.Reason = script.unsupported(features); result.Reason != "" {
		result.Status, result.MissingCommands = Unsupported, script.missingCommands(commands)
		return nil
	}
	lines, err := script.expand(newExpander(test, dir, features))
	if err != nil {
		return err
	}
	sh, err := shell.New(dir, env, commands)
	if err != nil {
		return err
	}
	defer sh.Close()
	err = r.execute(ctx, sh, lines, result)
	result.Log = sh.Log()
	if c, ok := firstThat(true, script.expectFailure, features); ok && result.Status == Fail {
		result.Status = XFail
	} else if ok && result.Status == Pass {
		result.Status, result.Reason = XPass, "passed in spite of XFAIL: "+c.text
	}
	return err
}

// execute runs the lines until one fails.
func (r *Runner) execute(ctx context.Context, sh *shell.Shell, lines []runLine, result *Result) error {
	limit := r.timeout(result.Test.config)
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for _, line := range lines {
		status, err := sh.Run(limited, line.code)
		place := fmt.Sprintf("%s:%d", result.Test.Name, line.number)
		switch {
		case ctx.Err() != nil:
			return errors.New("interrupted")
		case limited.Err() != nil:
			result.Status, result.Reason = Timeout, fmt.Sprintf("%s: still running after %v", place, limit)
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", place, err)
		case status != 0:
			result.Status, result.Reason = Fail, fmt.Sprintf("%s: RUN line exited with status %d", place, status)
			return nil
		}
	}
	result.Status = Pass
	return nil
}

func (r *Runner) timeout(c *config) time.Duration {
	switch {
	case r.Timeout > 0:
		return r.Timeout
	case c.Timeout > 0:
		return time.Duration(c.Timeout * float64(time.Second))
	}
	return DefaultTimeout
}

// makeDir creates the empty directory in which a test runs.
func (r *Runner) makeDir(test Test) (string, error) {
	if r.KeepIn != "" {
		if err := os.MkdirAll(r.KeepIn, 0o777); err != nil {
			return "", err
		}
	}
	dir, err := os.MkdirTemp(r.KeepIn, "lit-"+filepath.Base(test.Path)+"-*")
	if err != nil {
		return "", err
	}
	return filepath.Abs(dir)
}

// environment returns the variables of a test that runs in dir, where its temporary files go too.
func (r *Runner) environment(c *config, dir string) []string {
	env := slices.Clone(r.Env)
	if env == nil {
		env = os.Environ()
	}
	env = append(env, "TMPDIR="+dir)
	for name, value := range c.Env {
		env = append(env, name+"="+value)
	}
	path := slices.Clone(c.Path)
	if inherited := shell.Getenv(env, "PATH"); inherited != "" {
		path = append(path, inherited)
	}
	return append(env, "PATH="+strings.Join(path, string(filepath.ListSeparator)))
}

// resolve decides what each command's name means in one test.
func (r *Runner) resolve(c *config, env []string, overrides map[string]command.Func) map[string]shell.Command {
	commands := map[string]shell.Command{}
	for name, run := range r.Commands {
		commands[name] = shell.Command{Func: run}
	}
	for name, candidates := range c.Commands {
		var found shell.Command
		for _, candidate := range candidates {
			if found.Func = r.Commands[candidate]; found.Func == nil {
				found.Path = shell.LookPath(env, candidate)
			}
			if found.Exists() {
				break
			}
		}
		commands[name] = found
	}
	for name, run := range overrides {
		commands[name] = shell.Command{Func: run}
	}
	return commands
}

func (r *Runner) features(c *config, commands map[string]shell.Command) []string {
	features := slices.Concat([]string{"true", "shell", "system-" + runtime.GOOS}, r.Features, c.Features)
	for name, command := range commands {
		if command.Exists() {
			features = append(features, name)
		}
	}
	return features
}
