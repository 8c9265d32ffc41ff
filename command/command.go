// Package command describes a command-line program as a function of its
// arguments and streams, so that it can run inside a test or another program
// exactly as it does from a shell.
package command

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

// A Func is a whole program. It returns the exit status, touches no
// process-wide state, and may be called from several goroutines at once.
type Func func(context.Context, Call) int

// A Call is everything that one run of a program receives.
type Call struct {
	Args   []string // without the program's name
	Dir    string   // the working directory; empty means the process's
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer
	Getenv func(string) string // nil means an empty environment
}

// Path resolves a file name given by the user against the working directory.
// Messages should quote the name as it was given.
func (c Call) Path(name string) string {
	if c.Dir == "" || name == "" || filepath.IsAbs(name) {
		return name
	}
	// Join would fold "link/.." by text, which is not what the system does.
	return c.Dir + string(filepath.Separator) + name
}

// Env returns the value of an environment variable, or "".
func (c Call) Env(name string) string {
	if c.Getenv == nil {
		return ""
	}
	return c.Getenv(name)
}

// ReadFile returns the bytes of the named file, or of standard input for "-".
func (c Call) ReadFile(name string) ([]byte, error) {
	if name != "-" {
		return os.ReadFile(c.Path(name))
	}
	if c.Stdin == nil {
		return nil, nil
	}
	// A redirected file is read into a buffer of its size, without regrowing.
	if file, ok := c.Stdin.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
			_, err := buffer.ReadFrom(file)
			return buffer.Bytes(), err
		}
	}
	return io.ReadAll(c.Stdin)
}

const (
	// gracePeriod is how long a program has to clean up after a signal. One
	// that is blocked, say on reading a terminal, never sees its context end.
	gracePeriod       = time.Second
	statusInterrupted = 130
	hangUp            = syscall.Signal(1) // SIGHUP, for which not every system has a name
)

// Main runs the program with the process's arguments, streams and environment,
// and exits with its status. SIGINT, SIGTERM and SIGHUP cancel the context.
func Main(run Func) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(hangUp) { // as it is under nohup
		signals = append(signals, hangUp)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(gracePeriod)
		os.Exit(statusInterrupted)
	})
	os.Exit(run(ctx, Call{
		Args:   os.Args[1:],
		Stdin:  os.Stdin,
		Stdout: os.Stdout,
		Stderr: os.Stderr,
		Getenv: os.Getenv,
	}))
}
