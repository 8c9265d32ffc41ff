package shell

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/procgroup"
)

// An exit is how a command ended. "not" inverts only an ordinary one.
type exit struct {
	status  int
	crashed bool // by a signal or a panic
	unrun   bool // it could not be started
}

const (
	statusNotRun  = 127
	statusCrashed = 134
)

// An invocation is one simple command.
type invocation struct {
	interp.HandlerContext
	args []string // with the name
	env  []string
}

func (in invocation) fail(format string, args ...any) exit {
	fmt.Fprintf(in.Stderr, "%s: %s\n", in.args[0], fmt.Sprintf(format, args...))
	return exit{status: statusNotRun, unrun: true}
}

func (s *Shell) handle(ctx context.Context, args []string) error {
	in := invocation{HandlerContext: interp.HandlerCtx(ctx), args: args}
	// Each also yields variables that an inner scope has changed or unset.
	for name := range in.Env.Each {
		if v := in.Env.Get(name); v.Exported && v.IsSet() {
			in.env = append(in.env, name+"="+v.String())
		}
	}
	switch status := s.dispatch(ctx, in).status; {
	case ctx.Err() != nil:
		return ctx.Err()
	case status == 0:
		return nil
	case uint8(status) == 0:
		return interp.ExitStatus(1)
	default:
		return interp.ExitStatus(status)
	}
}

func (s *Shell) dispatch(ctx context.Context, in invocation) exit {
	name := in.args[0]
	if c, ok := s.commands[name]; ok {
		switch {
		case c.Func != nil:
			return in.call(ctx, c.Func)
		case c.Path != "":
			return in.spawn(ctx, c.Path)
		}
		return in.fail("none of the programs configured for this command is installed")
	}
	switch name {
	case "not":
		return s.not(ctx, in)
	case "env":
		return s.env(ctx, in)
	case "count":
		return in.call(ctx, count)
	case "split-file":
		return in.call(ctx, splitFile)
	case drainName:
		return in.drain(ctx)
	}
	if interp.IsBuiltin(name) { // reached through not or env
		if in.Builtin(ctx, in.args) != nil {
			return exit{status: 1}
		}
		return exit{}
	}
	path, err := interp.LookPathDir(in.Dir, expand.ListEnviron(in.env...), name)
	if err != nil {
		if i := strings.IndexFunc(name, func(c rune) bool { return !strconv.IsPrint(c) }); i >= 0 {
			return in.fail("command not found (its name has the invisible character %U)", []rune(name[i:])[0])
		}
		return in.fail("command not found")
	}
	return in.spawn(ctx, path)
}

// not is "not [--crash] COMMAND…": it succeeds if the command fails in the stated way.
func (s *Shell) not(ctx context.Context, in invocation) exit {
	inner := in
	inner.args = in.args[1:]
	wantCrash := len(inner.args) > 0 && inner.args[0] == "--crash"
	if wantCrash {
		inner.args = inner.args[1:]
	}
	if len(inner.args) == 0 {
		return in.fail("no command given")
	}
	switch e := s.dispatch(ctx, inner); {
	case e.unrun || e.crashed && !wantCrash:
		return e
	case e.status != 0 && e.crashed == wantCrash:
		return exit{}
	}
	return exit{status: 1}
}

// env is "env [-i] [-u NAME]… [NAME=VALUE]… [COMMAND…]". It is built in so that
// the command may be a function.
func (s *Shell) env(ctx context.Context, in invocation) exit {
	args := in.args[1:]
	for ; len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case arg == "-i":
			in.env = nil
		case arg == "-u" && len(args) > 1:
			args = args[1:]
			in.env = slices.DeleteFunc(in.env, func(pair string) bool { return strings.HasPrefix(pair, args[0]+"=") })
		case strings.HasPrefix(arg, "-"):
			return in.fail("unknown or incomplete option %s", arg)
		case strings.Contains(arg, "="):
			in.env = append(in.env, arg)
		default:
			in.args = args
			return s.dispatch(ctx, in)
		}
	}
	for name, v := range expand.ListEnviron(in.env...).Each {
		fmt.Fprintf(in.Stdout, "%s=%s\n", name, v)
	}
	return exit{}
}

// call runs a function. One that outlives ctx is abandoned, as it cannot be killed.
func (in invocation) call(ctx context.Context, run command.Func) exit {
	done := make(chan exit, 1)
	go func() {
		defer func() {
			if failure := recover(); failure != nil {
				fmt.Fprintf(in.Stderr, "%s: panic: %v\n%s", in.args[0], failure, debug.Stack())
				done <- exit{status: statusCrashed, crashed: true}
			}
		}()
		done <- exit{status: run(ctx, command.Call{
			Args: in.args[1:], Dir: in.Dir, Stdin: in.Stdin, Stdout: in.Stdout, Stderr: in.Stderr,
			Getenv: func(name string) string { return Getenv(in.env, name) },
		})}
	}()
	select {
	case e := <-done:
		return e
	case <-ctx.Done():
		return exit{status: statusCrashed, crashed: true}
	}
}

func (in invocation) spawn(ctx context.Context, path string) exit {
	cmd := exec.CommandContext(ctx, path, in.args[1:]...)
	cmd.Dir, cmd.Env = in.Dir, append([]string{}, in.env...) // nil would inherit ours
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in.Stdin, in.Stdout, in.Stderr
	cmd.WaitDelay = time.Second // for a child that it leaves holding the output
	procgroup.KillOnCancel(cmd)
	err := cmd.Run()
	failure, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return exit{}
	case !exited:
		return in.fail("%v", err)
	case failure.Exited():
		return exit{status: failure.ExitCode()}
	}
	fmt.Fprintf(in.Stderr, "%s: %v\n", in.args[0], err)
	return exit{status: statusCrashed, crashed: true}
}
