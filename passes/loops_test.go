package passes

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/pipeline"
)

// seedsPerCount makes up for the loops that end at once or are undefined.
const seedsPerCount = 3

// TestRandomCounters checks the passes that rely on trip counts. The counters are so narrow that they
// often wrap or step over their limits.
func TestRandomCounters(t *testing.T) {
	for _, passes := range []string{"simplifycfg,indvars,loop-deletion", "simplifycfg,loop-unroll<partial;runtime>", "default<O2>"} {
		t.Run(passes, func(t *testing.T) {
			t.Parallel()
			p, err := pipeline.Parse(passes, All())
			if err != nil {
				t.Fatal(err)
			}
			checker := refine.New(refine.Options{TestOnly: true, NoUndef: true, Trials: 24})
			for i := range seedsPerCount * *randomCount {
				seed := *randomSeed + i
				source := randomCounters(seed)
				before, after := irtest.Read(t, source), irtest.Read(t, source)
				if err := p.Run(t.Context(), after, pipeline.Options{Workers: 1, VerifyEach: true}); err != nil {
					t.Fatalf("-random.seed=%d: %v\n%s", seed, err, source)
				}
				if r := checker.Check(t.Context(), before.Function("f"), after.Function("f")); r.Verdict == refine.Refuted {
					t.Fatalf("-random.seed=%d: %v\n\ninput:\n%s\noutput:\n%s", seed, r, source, text.String(after))
				}
			}
		})
	}
}

// counterTemplate is a guarded loop with two counters and two exits, whose result depends on every
// iteration. Each <name> is replaced by one of counterChoices.
const counterTemplate = `target datalayout = "n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"
define i64 @f(i5 %a, i5 %b) {
entry:
  %guard = icmp <pred> i5 <fixed>, <fixed>
  br i1 <enters>, label %loop, label %skip
loop:
  %i = phi i5 [ <fixed>, %entry ], [ %i.next, %latch ]
  %k = phi i5 [ <fixed>, %entry ], [ <k>, %latch ]
  %hash = phi i64 [ 1, %entry ], [ %hash.next, %latch ]
  %i.next = <add> <flags> i5 %i, <step>
  %k.next = <add> <flags> i5 %k, <step>
  %near = <op> <flags> i5 <counter>, <step>
  %early = icmp <pred> i5 <counter>, <fixed>
  br i1 <leaves>, label %exit, label %latch
latch:
  %seen = icmp <pred> i5 <any>, <fixed>
  %part = <divide> i5 <any>, 3
  %x = <extend> i5 <any> to i64
  %y = <extend> i5 <observed> to i64
  %xy = select i1 %seen, i64 %x, i64 %y
  %scaled = mul i64 %hash, 33
  %hash.next = add i64 %scaled, %xy
  %test = icmp <pred> i5 <counter>, <fixed>
  %other = icmp <pred> i5 <any>, <fixed>
  %both = select i1 %test, i1 %other, i1 false
  br i1 <stays>, label %loop, label %exit, !llvm.loop !0
exit:
  %last = phi i5 [ <any>, %loop ], [ <any>, %latch ]
  %sum = phi i64 [ %hash, %loop ], [ %hash.next, %latch ]
  %wide = zext i5 %last to i64
  %all = add i64 %sum, %wide
  ret i64 <result>
skip:
  ret i64 0
}
!0 = distinct !{!0, !{<hint>}}
`

var counterChoices = map[string][]string{
	"pred":     {"eq", "ne", "ne", "ult", "ult", "ule", "ugt", "uge", "slt", "slt", "sle", "sgt", "sge"},
	"fixed":    {"%a", "%a", "%b", "%b", "%b", "0", "0", "1", "7", "15", "-16", "-1"},
	"step":     {"1", "1", "1", "1", "-1", "-1", "2", "-2", "3", "4", "%a"},
	"flags":    {"", "", "", "nsw", "nuw"},
	"add":      {"add", "add", "sub"},
	"op":       {"add", "sub", "mul", "shl"},
	"divide":   {"sdiv", "udiv", "srem", "urem"},
	"extend":   {"sext", "zext"},
	"counter":  {"%i", "%i.next", "%i.next", "%k"},
	"k":        {"%k.next", "%k.next", "%k.next", "%b"},
	"any":      {"%i", "%i.next", "%k", "%k.next", "%near"},
	"observed": {"%i", "%near", "%part"},
	"enters":   {"%guard", "true"},
	"leaves":   {"%early", "false"},
	"stays":    {"%test", "%test", "%both"},
	"result":   {"%all", "%all", "%wide"},
	"hint":     {`!"llvm.loop.mustprogress"`, `!"llvm.loop.unroll.enable"`, `!"llvm.loop.unroll.count", i32 3`, `!"llvm.loop.unroll.count", i32 4`},
}

func randomCounters(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	parts := strings.Split(counterTemplate, "<")
	for i, part := range parts[1:] {
		name, rest, _ := strings.Cut(part, ">")
		parts[i+1] = counterChoices[name][random.IntN(len(counterChoices[name]))] + rest
	}
	return strings.Join(parts, "")
}
