package optcmd

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/ir-opt/iropt/pipeline"
)

const (
	progressDelay    = 2 * time.Second
	progressInterval = 200 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// progress is a status line on a terminal. Writing through it erases the line first. A nil
// *progress shows nothing.
type progress struct {
	executions atomic.Int64

	mu       sync.Mutex // guards the rest
	terminal io.Writer
	start    time.Time
	timer    *time.Timer // nil once stopped
	phase    string
	showing  bool
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// startProgress returns nil unless w is a terminal.
func startProgress(w io.Writer) *progress {
	if !isTerminal(w) {
		return nil
	}
	return newProgress(w)
}

func newProgress(terminal io.Writer) *progress {
	p := &progress{terminal: terminal, start: time.Now()}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(progressDelay, p.show)
	return p
}

func (p *progress) show() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	fmt.Fprintf(p.terminal, "%s%s: %s, %d pass runs, %.0f s", eraseLine, name, p.phase, p.executions.Load(), time.Since(p.start).Seconds())
	p.showing = true
	p.timer.Reset(progressInterval)
}

func (p *progress) setPhase(phase string) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.phase = phase
}

func (p *progress) hook(_ *pipeline.Context, _ *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
	p.executions.Add(1)
	return run()
}

func (p *progress) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	return p.terminal.Write(text)
}

func (p *progress) erase() {
	if p.showing {
		fmt.Fprint(p.terminal, eraseLine)
		p.showing = false
	}
}

func (p *progress) stop() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.erase()
}
