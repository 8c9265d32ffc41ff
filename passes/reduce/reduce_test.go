package reduce

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
)

// containing returns a test that wants all the phrases, and that checks the promise of valid candidates.
func containing(phrases ...string) Test {
	return func(_ context.Context, candidate string) (bool, error) {
		m, err := text.ReadString("candidate", candidate, text.ReadOptions{Workers: 1})
		if err != nil {
			return false, err
		}
		for _, phrase := range phrases {
			if !strings.Contains(candidate, phrase) {
				return false, nil
			}
		}
		return true, verify.Module(m, verify.Options{Workers: 1})
	}
}

func TestRun(t *testing.T) {
	for _, c := range []struct {
		keep []string
		want string
	}{
		{nil, "\n"},
		{[]string{"sdiv exact"}, "define void @loop() {\nentry:\n  %quotient = sdiv exact i32 0, 7\n  ret void\n}\n"},
		{[]string{"sdiv exact i32 %scaled"}, "define void @loop(i32 %scaled) {\nentry:\n  %quotient = sdiv exact i32 %scaled, 7\n  ret void\n}\n"},
		{[]string{"%orphan = mul"}, "define void @loop() {\nentry:\n  ret void\n\ndead:                                             ; No predecessors!\n  %orphan = mul i32 0, 3\n  ret void\n}\n"},
		{[]string{"[ptr @loop"}, "@table = global [2 x ptr] [ptr @loop, ptr null]\n\ndeclare void @loop()\n"},
		{[]string{`"frame-pointer"`}, "declare void @loop() #0\n\nattributes #0 = { \"frame-pointer\"=\"all\" }\n"},
	} {
		for _, workers := range []int{1, 5} {
			got, err := Run(t.Context(), parse(t, sample(t)), containing(c.keep...), Options{Workers: workers})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("keeping %q on %d workers (-want +got):\n%s", c.keep, workers, diff)
			}
		}
	}
}

func TestDebugInfoThatIsNeededShrinks(t *testing.T) {
	got, err := Run(t.Context(), parse(t, sample(t)), containing("#dbg_value", `name: "wanted"`), Options{})
	if err != nil || strings.Contains(got, "other") || strings.Contains(got, "DIBasicType") {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestCancellingGivesTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var first string
	got, err := Run(ctx, parse(t, sample(t)), containing("sdiv"), Options{Improved: func(best, _ string) error {
		first = best
		cancel()
		return nil
	}})
	if !errors.Is(err, context.Canceled) || got != first || got == "" {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestExtract(t *testing.T) {
	for deep, want := range map[bool]string{false: "fastcc i32 @loop(i32, ptr", true: "define internal fastcc i32 @loop("} {
		m := parse(t, sample(t))
		Extract(m, []*ir.Function{m.Function("catcher")}, deep)
		got := text.String(m)
		if !isValid(got) || !strings.Contains(got, want) || strings.Contains(got, "@main") {
			t.Errorf("deep=%v gives\n%s", deep, got)
		}
	}
}
