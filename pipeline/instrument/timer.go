package instrument

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// A Timer adds up the time that each pass takes, with the analyses that it is the first to ask for.
// The zero value is ready.
type Timer struct {
	mu    sync.Mutex
	times map[string]PassTime
}

// A PassTime is the sum of a pass's executions, over all workers.
type PassTime struct {
	Pass          string
	Time          time.Duration
	Runs, Changes int
	Growth        int // instructions added, less those removed
}

// Hook is the timer's [pipeline.Hook].
func (t *Timer) Hook(c *pipeline.Context, e *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
	before, start := countInstrs(e.Functions(c)), time.Now()
	change := run()
	elapsed := time.Since(start)
	growth := countInstrs(e.Functions(c)) - before

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.times == nil {
		t.times = map[string]PassTime{}
	}
	sum := t.times[e.Pass.Name]
	sum.Pass, sum.Time, sum.Runs = e.Pass.Name, sum.Time+elapsed, sum.Runs+1
	if sum.Growth += growth; change != pipeline.Unchanged {
		sum.Changes++
	}
	t.times[e.Pass.Name] = sum
	return change
}

func countInstrs(functions []*ir.Function) (n int) {
	for _, f := range functions {
		n += f.NumInstrs()
	}
	return n
}

// Times returns the sums so far, the slowest pass first.
func (t *Timer) Times() []PassTime {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.SortedFunc(maps.Values(t.times), func(a, b PassTime) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Pass, b.Pass))
	})
}

// WriteTable writes [Timer.Times] and their total.
func (t *Timer) WriteTable(w io.Writer) {
	times, total := t.Times(), PassTime{Pass: "Total"}
	for _, p := range times {
		total.Time, total.Runs, total.Changes = total.Time+p.Time, total.Runs+p.Runs, total.Changes+p.Changes
	}
	fmt.Fprintf(w, "%10s %7s %9s %9s  %s\n", "Seconds", "Share", "Runs", "Changes", "Name")
	for _, p := range append(times, total) {
		share := 100 * float64(p.Time) / float64(max(total.Time, 1))
		fmt.Fprintf(w, "%10.4f %6.1f%% %9d %9d  %s\n", p.Time.Seconds(), share, p.Runs, p.Changes, p.Pass)
	}
}
