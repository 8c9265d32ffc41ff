// Package shell runs RUN lines: Bash syntax, without a system shell, with lit's
// small tools built in and with commands that may be Go functions.
package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/ir-opt/iropt/command"
)

// A Command is what a name stands for: a function, a program, or, if neither is
// set, something that is not installed.
type Command struct {
	Func command.Func
	Path string
}

// Exists reports whether the command can run.
func (c Command) Exists() bool { return c.Func != nil || c.Path != "" }

// Code is a parsed line.
type Code struct {
	text string
	file *syntax.File
}

// Parse checks the syntax of a line.
func Parse(text string) (Code, error) {
	// The parser recurses on each of these.
	const maxOpeners = 10_000
	if strings.Count(text, "(")+strings.Count(text, "{") > maxOpeners {
		return Code{}, fmt.Errorf("the line has more than %d brackets", maxOpeners)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if failure, ok := errors.AsType[syntax.ParseError](err); ok {
		return Code{}, fmt.Errorf("%s, in: %s", failure.Text, text)
	} else if err != nil {
		return Code{}, err
	}
	addDrains(file)
	return Code{text, file}, nil
}

// A Shell runs the lines of one test. Variables and the directory carry over
// from line to line, and a pipeline fails if any of its commands does.
type Shell struct {
	runner   *interp.Runner
	commands map[string]Command
	stdin    *os.File
	log      log
}

// New returns a shell in dir, with env as NAME=VALUE. Names that are not among
// commands are built in or come from the PATH.
func New(dir string, env []string, commands map[string]Command) (s *Shell, err error) {
	s = &Shell{commands: commands}
	if s.stdin, err = os.Open(os.DevNull); err != nil {
		return nil, err
	}
	s.runner, err = interp.New(
		interp.Dir(dir),
		interp.Env(expand.ListEnviron(env...)),
		interp.StdIO(s.stdin, &s.log, &s.log),
		interp.Params("-o", "pipefail"),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return s.handle }),
	)
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close releases the shell's input.
func (s *Shell) Close() { s.stdin.Close() }

// Run runs a line and returns its exit status.
func (s *Shell) Run(ctx context.Context, code Code) (status int, err error) {
	fmt.Fprintf(&s.log, "$ %s\n", code.text)
	err = s.runner.Run(ctx, code.file)
	if exit, ok := errors.AsType[interp.ExitStatus](err); ok {
		return int(exit), nil
	}
	return 0, err
}

// Log returns the lines run so far, each followed by what it printed.
func (s *Shell) Log() string { return s.log.String() }

// A log collects the output of concurrent commands. Of a flood it keeps both ends.
type log struct {
	mu         sync.Mutex
	head, tail []byte
	dropped    int
}

const logPart = 1 << 18

func (l *log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := min(len(p), logPart-len(l.head))
	l.head, l.tail = append(l.head, p[:n]...), append(l.tail, p[n:]...)
	if extra := len(l.tail) - logPart; extra > 0 {
		l.tail, l.dropped = l.tail[extra:], l.dropped+extra
	}
	return len(p), nil
}

func (l *log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.dropped > 0 {
		return fmt.Sprintf("%s\n[%d bytes left out]\n%s", l.head, l.dropped, l.tail)
	}
	return string(l.head) + string(l.tail)
}

// Getenv returns the last value that env gives a variable.
func Getenv(env []string, name string) (value string) {
	for _, pair := range env {
		if key, v, _ := strings.Cut(pair, "="); key == name {
			value = v
		}
	}
	return value
}

// LookPath returns where a program is, given the PATH in env, or "".
func LookPath(env []string, program string) string {
	dir, _ := os.Getwd() // only relative entries of the PATH need it
	path, _ := interp.LookPathDir(dir, expand.ListEnviron(env...), program)
	return path
}
