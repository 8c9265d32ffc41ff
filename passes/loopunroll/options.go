package loopunroll

import (
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/pipeline"
)

// Sizes are in instructions, so that LLVM's flags mean about the same here.
var (
	level = &pipeline.Option[string]{
		Param: "level", Choices: []string{"O1", "O2", "O3", "Os", "Oz"}, Default: "O2",
		Doc: "The optimization level. Os and Oz let no loop grow unless it asks to.",
	}
	threshold = &pipeline.Option[int]{
		Flag: "unroll-threshold", Default: 150, Doc: "The size that a completely unrolled loop may have, at any level.",
	}
	defaultThreshold    = &pipeline.Option[int]{Flag: "unroll-threshold-default", Default: 150, Doc: "The threshold at O1 and O2."}
	aggressiveThreshold = &pipeline.Option[int]{Flag: "unroll-threshold-aggressive", Default: 300, Doc: "The threshold at O3."}
	sizeThreshold       = &pipeline.Option[int]{Flag: "unroll-optsize-threshold", Doc: "The threshold where size matters."}
	maxBoost            = &pipeline.Option[int]{
		Flag: "unroll-max-percent-threshold-boost", Default: 400,
		Doc: "The percentage of the threshold that a loop may reach if much of it becomes constant.",
	}
	maxBoostedTrips = &pipeline.Option[int]{
		Flag: "unroll-max-iteration-count-to-analyze", Default: 10, Doc: "The most iterations that such a loop may have.",
	}
	peeling = &pipeline.Option[bool]{
		Param: "peeling", Flag: "unroll-allow-peeling", Default: true,
		Doc: "Put the first iteration before a loop if that makes a variable invariant.",
	}
	peelCount    = &pipeline.Option[int]{Flag: "unroll-peel-count", Doc: "Peel this many iterations off each loop, and unroll none."}
	fullMaxCount = &pipeline.Option[int]{
		Param: "full-unroll-max", Flag: "unroll-full-max-count", Default: maxRequestedSize,
		Doc: "The most iterations that are unrolled completely.",
	}
	partial = &pipeline.Option[bool]{
		Param: "partial", Flag: "unroll-allow-partial", Default: true,
		Doc: "Repeat the body of a loop with a constant trip count. Unless given, only for innermost loops without calls, on large processors.",
	}
	runtime = &pipeline.Option[bool]{
		Param: "runtime", Flag: "unroll-runtime", Default: true,
		Doc: "The same for a trip count that is known when the loop is entered.",
	}
	upperBound = &pipeline.Option[bool]{
		Param: "upperbound", Default: true,
		Doc: "Likewise, unroll a loop completely by a small bound on its trip count.",
	}
	maxUpperBound = &pipeline.Option[int]{
		Flag: "unroll-max-upperbound", Default: 8, Doc: "The greatest such bound.",
	}
	partialThreshold = &pipeline.Option[int]{
		Flag: "unroll-partial-threshold", Default: 28,
		Doc: "The size that a repeated body may have. The default fits a processor's loop buffer.",
	}
	fixedCount = &pipeline.Option[int]{
		Flag: "unroll-count", Doc: "Treat each loop as if it asked to be unrolled this many times.",
	}
	onlyRequested  = &pipeline.Option[bool]{Flag: "disable-loop-unrolling", Doc: "Unroll and peel only the loops that ask for it."}
	allowRemainder = &pipeline.Option[bool]{
		Flag: "unroll-allow-remainder", Default: true, Doc: "Keep a copy of a loop for the iterations that are left over.",
	}
)

var fullOptions = []pipeline.Setting{
	level, threshold, defaultThreshold, aggressiveThreshold, sizeThreshold, maxBoost, maxBoostedTrips, fullMaxCount,
	fixedCount, peeling, peelCount, onlyRequested,
}

// thresholdOf returns the size that a completely unrolled loop may have.
func thresholdOf(c *pipeline.Context, forSize bool) int {
	limit, given := threshold.Lookup(c)
	switch {
	case given:
		return limit
	case forSize:
		return sizeThreshold.Get(c)
	case level.Get(c) == "O3":
		return aggressiveThreshold.Get(c)
	}
	return defaultThreshold.Get(c)
}

const (
	hintPrefix = "llvm.loop.unroll."
	// maxRequestedSize is the threshold for a loop that asks to be unrolled.
	maxRequestedSize = 16 << 10
)

// A request is what the metadata of a loop asks for.
type request struct {
	count        int // or 0
	full, enable bool
	disable      bool
}

func (r request) isMade() bool { return r.count > 0 || r.full || r.enable }

func requestOf(c *pipeline.Context, l *cfg.Loop) request {
	r := request{count: min(max(fixedCount.Get(c), 0), maxRequestedSize)}
	if n, ok := looputil.IntHint(l, hintPrefix+"count"); ok && r.count == 0 {
		r.count = int(min(n, maxRequestedSize))
	}
	r.full, r.enable = looputil.HasHint(l, hintPrefix+"full"), looputil.HasHint(l, hintPrefix+"enable")
	r.disable = r.count == 1 || looputil.HasHint(l, hintPrefix+"disable") || !r.isMade() && looputil.OnlyForced(l)
	return r
}

// followUp returns a new ID for a loop that comes of unrolling l. The role is "unrolled" or "remainder".
// Unless l says what that loop's properties are, it has those of l and is not unrolled again.
func followUp(l *cfg.Loop, role string) *ir.Metadata {
	var properties []*ir.Metadata
	given := false
	for _, name := range [...]string{"all", role} {
		if hint := looputil.Hint(l, hintPrefix+"followup_"+name); hint != nil {
			properties, given = append(properties, hint.Operands()[1:]...), true
		}
	}
	if given {
		return l.Header().Function().Module().NewSelfNamed(properties...)
	}
	return looputil.WithHint(l, hintPrefix, hintPrefix+"disable")
}
