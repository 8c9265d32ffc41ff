package instrument

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/ir-opt/iropt/pipeline"
)

// A Trace is a timeline of the executions of passes, with a lane for each worker. The zero value is ready.
type Trace struct {
	// Granularity is the least time that an execution must take to be shown.
	Granularity time.Duration

	mu    sync.Mutex
	spans []traceSpan
}

type traceSpan struct {
	name, unit string
	lane       int // 0 for phases, or one more than the worker
	start, end time.Time
}

// Hook is the trace's [pipeline.Hook].
func (t *Trace) Hook(c *pipeline.Context, e *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
	start := time.Now()
	change := run()
	if end := time.Now(); end.Sub(start) >= t.Granularity {
		t.add(traceSpan{e.Pass.Name, e.Unit(), c.Worker() + 1, start, end})
	}
	return change
}

// AddPhase adds work other than passes, such as reading, in a lane above the workers.
func (t *Trace) AddPhase(name string, start, end time.Time) {
	t.add(traceSpan{name: name, start: start, end: end})
}

func (t *Trace) add(span traceSpan) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.spans = append(t.spans, span)
}

// A traceEvent is one entry of the Trace Event Format. Its times are in microseconds.
type traceEvent struct {
	Name     string    `json:"name"`
	Phase    string    `json:"ph"` // X for a span, M for the name of a lane
	Process  int       `json:"pid"`
	Thread   int       `json:"tid"`
	Start    float64   `json:"ts"`
	Duration float64   `json:"dur"`
	Args     traceArgs `json:"args,omitzero"`
}

type traceArgs struct {
	Name   string `json:"name,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// WriteJSON writes the trace, after the run, in the format that Chrome and Perfetto show.
func (t *Trace) WriteJSON(w io.Writer) error {
	slices.SortFunc(t.spans, func(a, b traceSpan) int { return a.start.Compare(b.start) })
	microseconds := func(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
	events, named := []traceEvent{}, map[int]bool{}
	for _, s := range t.spans {
		// Viewers take thread 0 for the system's idle task.
		event := traceEvent{Name: "thread_name", Phase: "M", Process: 1, Thread: s.lane + 1, Args: traceArgs{Name: "phases"}}
		if !named[s.lane] {
			if named[s.lane] = true; s.lane > 0 {
				event.Args.Name = fmt.Sprint("worker ", s.lane-1)
			}
			events = append(events, event)
		}
		event.Name, event.Phase, event.Args = s.name, "X", traceArgs{Detail: s.unit}
		event.Start, event.Duration = microseconds(s.start.Sub(t.spans[0].start)), microseconds(s.end.Sub(s.start))
		events = append(events, event)
	}
	return json.NewEncoder(w).Encode(map[string][]traceEvent{"traceEvents": events})
}
