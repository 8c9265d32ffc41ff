// Package randtest validates pipelines on random programs that a test writes as text.
package randtest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/pipeline/instrument"
)

var (
	count = flag.Uint64("random.count", 100, "how many random programs each pipeline gets")
	first = flag.Uint64("random.seed", 0, "the seed of the first")
)

// Validate runs each of the named pipelines on the programs that generate writes, and has the
// interpreter compare their function @f before and after.
func Validate(t *testing.T, pipelines map[string]string, generate func(*Writer)) {
	for name, passList := range pipelines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			validate(t, passList, generate)
		})
	}
}

func validate(t *testing.T, passList string, generate func(*Writer)) {
	p, err := pipeline.Parse(passList, passes.All())
	if err != nil {
		t.Fatal(err)
	}
	// Whole modules are compared, since between two passes the bodies of callees cannot be run.
	checker := refine.New(refine.Options{TestOnly: true, Trials: instrument.DefaultTrials})
	defer checker.Close()
	unknown := uint64(0)
	for seed := *first; seed < *first+*count; seed++ {
		w := Writer{Rand: rand.New(rand.NewPCG(seed, 0))}
		generate(&w)
		before, after := irtest.Read(t, w.String()), irtest.Read(t, w.String())
		if err := p.Run(t.Context(), after, pipeline.Options{Workers: 1, VerifyEach: true}); err != nil {
			t.Fatalf("-random.seed=%d: %v\n\ninput:\n%s", seed, err, text.String(before))
		}
		switch r := checker.Check(t.Context(), before.Function("f"), after.Function("f")); r.Verdict {
		case refine.Refuted:
			t.Fatalf("-random.seed=%d: %v\n\ninput:\n%s\noutput:\n%s", seed, r, text.String(before), text.String(after))
		case refine.Unknown:
			unknown++
			t.Logf("-random.seed=%d: %v", seed, r)
		}
	}
	if unknown > *count/10 {
		t.Errorf("%d programs could not be compared", unknown)
	}
}

// A Writer is the text of one program, and the source of its choices.
type Writer struct {
	*rand.Rand
	strings.Builder
	names int
}

// Line writes a line.
func (w *Writer) Line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// Value writes an instruction, and returns the name of its result.
func (w *Writer) Value(format string, args ...any) string {
	w.names++
	name := fmt.Sprintf("%%t%d", w.names)
	w.Line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

// Pick returns one of the choices.
func (w *Writer) Pick(choices ...string) string { return choices[w.IntN(len(choices))] }
