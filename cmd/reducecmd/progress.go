package reducecmd

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// maxSilence is how long tests may go on without a line of progress.
const maxSilence = 10 * time.Second

// progress prints lines that begin with the time and the number of tests so far.
type progress struct {
	mu          sync.Mutex
	out         io.Writer
	start, last time.Time
	tests       int
}

func (p *progress) tested() {
	p.mu.Lock()
	p.tests++
	silent := time.Since(p.last) > maxSilence
	p.mu.Unlock()
	if silent {
		p.report("still trying")
	}
}

func (p *progress) report(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = time.Now()
	fmt.Fprintf(p.out, "[%6.1f s, %4d tests] %s\n", p.last.Sub(p.start).Seconds(), p.tests, fmt.Sprintf(format, args...))
}
