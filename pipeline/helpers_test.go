package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/pipeline"
)

func parse(t testing.TB, names string, known ...pipeline.Pass) *pipeline.Pipeline {
	t.Helper()
	p, err := pipeline.Parse(names, known)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// An outcome is all that a user can see of a run.
type outcome struct {
	Log    string // output, remarks, warnings and statistics
	Module string // empty after an error
	Error  string
}

// run runs a pipeline on several numbers of workers, which must all give the same outcome.
func run(t *testing.T, source string, p *pipeline.Pipeline, options pipeline.Options) (first outcome) {
	t.Helper()
	for _, workers := range []int{1, 2, 7} {
		var log strings.Builder
		options.Workers, options.Output = workers, &log
		options.Remark = func(r pipeline.Remark) { fmt.Fprintf(&log, "remark %s %s: %s\n", r.Pass, r.Function, r.Message) }
		options.Warn = func(w *ir.Error) { fmt.Fprintf(&log, "warning: %s\n", w.Message) }
		options.Statistics = func(all []pipeline.Statistic) {
			for _, s := range all {
				fmt.Fprintln(&log, s.Count, s.Pass, s.What)
			}
		}
		var got outcome
		m := irtest.Read(t, source)
		if err := p.Run(t.Context(), m, options); err != nil {
			got.Error = err.Error()
		} else {
			got.Module = text.String(m)
		}
		if got.Log = log.String(); workers == 1 {
			first = got
		} else if diff := cmp.Diff(first, got); diff != "" {
			t.Fatalf("1 worker and %d differ:\n%s", workers, diff)
		}
	}
	return first
}

func wantEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func wantContains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in\n%s", part, got)
		}
	}
}

// functions returns n functions @f0, @f1 and so on, which grow in size. Each has unused instructions,
// a value %v that it returns, and a branch.
func functions(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "define i32 @f%d(i32 %%x, i1 %%c) {\nentry:\n  %%v = add i32 %%x, 1\n", i)
		for j := range i + 1 {
			fmt.Fprintf(&b, "  %%dead%d = mul i32 %%x, %[1]d\n", j)
		}
		b.WriteString("  br i1 %c, label %then, label %end\nthen:\n  br label %end\nend:\n  ret i32 %v\n}\n")
	}
	return b.String()
}

// tracer returns a pass that prints its name and the function's, and changes nothing.
func tracer(name string) pipeline.FunctionPass {
	return pipeline.FunctionPass{Name: name, Run: func(c *pipeline.Context, f *ir.Function) pipeline.Change {
		c.Printf("%s(%s) ", name, f.Name())
		return pipeline.Unchanged
	}}
}

// sweep removes unused multiplications.
var sweep = pipeline.FunctionPass{Name: "sweep", Run: func(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	for v := range f.Instrs() {
		if v.Op() == ir.OpMul && !v.HasUses() {
			v.Erase()
			c.Count("removed", 1)
			change = pipeline.ChangedInstructions
		}
	}
	return change
}}

func modulePass(name string, run func(*pipeline.Context, *ir.Module) pipeline.Change) pipeline.ModulePass {
	return pipeline.ModulePass{Name: name, Run: run}
}

func functionPass(name string, run func(*pipeline.Context, *ir.Function) pipeline.Change) pipeline.FunctionPass {
	return pipeline.FunctionPass{Name: name, Run: run}
}
