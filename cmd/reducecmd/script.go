package reducecmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/procgroup"
)

// Unless the user sets one, the limit for a test follows from how long the input took.
const (
	limitFactor = 10
	leastLimit  = 5 * time.Second
)

// A script is the user's judge of candidates.
type script struct {
	program string
	args    []string
	limit   time.Duration

	path, dir, scratch string
	firstOutcome       string // of the test of the input, which runs before all others and alone
}

func (s *script) open(call command.Call) (err error) {
	s.dir, s.path = call.Dir, s.program
	if info, err := os.Stat(call.Path(s.program)); err == nil && !info.IsDir() {
		if s.path, err = filepath.Abs(call.Path(s.program)); err != nil {
			return err
		}
	}
	if s.scratch, err = os.MkdirTemp(call.Path(call.Env("TMPDIR")), name+"-"); err != nil {
		return err
	}
	s.scratch, err = filepath.Abs(s.scratch)
	return err
}

func (s *script) close() { os.RemoveAll(s.scratch) }

// accepts runs the script on a file in a new directory, so that it can put files of its own beside that.
func (s *script) accepts(ctx context.Context, candidate string) (bool, error) {
	dir, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "candidate.ll")
	if err := os.WriteFile(file, []byte(candidate), 0o666); err != nil {
		return false, err
	}
	limited := ctx
	if s.limit > 0 {
		var cancel func()
		limited, cancel = context.WithTimeout(ctx, s.limit)
		defer cancel()
	}
	cmd := exec.CommandContext(limited, s.path, append(slices.Clip(s.args), file)...)
	cmd.Dir, cmd.WaitDelay = s.dir, time.Second // for a child that it leaves holding the output
	procgroup.KillOnCancel(cmd)
	var output tail
	if s.firstOutcome == "" {
		cmd.Stdout, cmd.Stderr = &output, &output
	}
	start := time.Now()
	err = cmd.Run()
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if cmd.ProcessState == nil && limited.Err() == nil {
		return false, fmt.Errorf("cannot run '%s': %w", s.program, errors.Unwrap(err))
	}
	if s.firstOutcome == "" {
		outcome := fmt.Sprint(cmd.ProcessState)
		if limited.Err() != nil {
			outcome = fmt.Sprint("no answer within ", s.limit)
		}
		s.firstOutcome = strings.TrimSpace(outcome + "\n" + string(output))
		if s.limit <= 0 {
			s.limit = max(leastLimit, limitFactor*time.Since(start))
		}
	}
	return cmd.ProcessState != nil && cmd.ProcessState.Success(), nil
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(text []byte) (int, error) {
	const most = 4096
	*t = append(*t, text...)
	*t = (*t)[max(0, len(*t)-most):]
	return len(text), nil
}
