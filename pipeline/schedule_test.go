package pipeline_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

func TestLogIsInModuleOrder(t *testing.T) {
	talk := functionPass("talk", func(c *pipeline.Context, f *ir.Function) pipeline.Change {
		c.Remark(pipeline.Passed, f.Entry().First(), "%d instructions", f.NumInstrs())
		c.Warnf(nil, "careful")
		return pipeline.Unchanged
	})
	got := run(t, "declare void @d()\n"+functions(2), parse(t, "a,sweep,talk", tracer("a"), sweep, talk), pipeline.Options{})
	wantEqual(t, got.Log, "a(f0) remark talk f0: 4 instructions\nwarning: careful\n"+
		"a(f1) remark talk f1: 4 instructions\nwarning: careful\n3 sweep removed\n")
}

func TestSkipping(t *testing.T) {
	always, looped := tracer("always"), tracer("looped")
	always.Required, looped.Needs = true, []pipeline.FunctionPass{tracer("form")}
	lower := tracer("lower")
	lower.Required, lower.Needs = true, looped.Needs
	once := functionPass("once", func(c *pipeline.Context, _ *ir.Function) pipeline.Change {
		c.Printf("once ")
		return pipeline.ChangedInstructions
	})
	once.Idempotent = true
	touch := modulePass("touch", func(*pipeline.Context, *ir.Module) pipeline.Change { return pipeline.ChangedInstructions })
	look := modulePass("look", func(*pipeline.Context, *ir.Module) pipeline.Change { return pipeline.Unchanged })
	known := []pipeline.Pass{tracer("a"), always, looped, lower, once, touch, look}

	const plain, optnone = "define void @f() {\n ret void\n}", "define void @f() noinline optnone {\n ret void\n}"
	for _, test := range []struct{ source, passes, want string }{
		{plain, "a,a", "a(f) "},
		{plain, "a,look,a", "a(f) "},
		{plain, "a,touch,a", "a(f) a(f) "},
		{plain, "a,once,once,a", "a(f) once a(f) "},
		{plain, "always,always", "always(f) always(f) "},
		{plain, "looped,once,looped", "form(f) looped(f) once form(f) looped(f) "},
		{optnone, "a,looped,always,lower", "always(f) form(f) lower(f) "},
	} {
		wantEqual(t, run(t, test.source, parse(t, test.passes, known...), pipeline.Options{}).Log, test.want)
	}
}

func TestAnalysesLastUntilOutdated(t *testing.T) {
	count := func(onlyCFG bool) *analysis.Key[int] {
		return &analysis.Key[int]{OnlyCFG: onlyCFG, Compute: func(_ *analysis.Cache, f *ir.Function, n *int) { *n = f.NumInstrs() }}
	}
	ofCode, ofCFG := count(false), count(true)
	probe := functionPass("probe", func(c *pipeline.Context, _ *ir.Function) pipeline.Change {
		c.Printf("%t %t, ", ofCode.Cached(c.Cache) != nil, ofCFG.Cached(c.Cache) != nil)
		ofCode.Of(c.Cache)
		ofCFG.Of(c.Cache)
		return pipeline.Unchanged
	})
	probe.Required = true
	reporting := func(name string, change pipeline.Change, kept ...*analysis.Key[int]) pipeline.Pass {
		return functionPass(name, func(c *pipeline.Context, _ *ir.Function) pipeline.Change {
			for _, key := range kept {
				key.Keep(c.Cache)
			}
			return change
		})
	}
	p := parse(t, "probe,probe,code,probe,keeper,probe,cfg,probe", probe, reporting("code", pipeline.ChangedInstructions),
		reporting("cfg", pipeline.ChangedCFG), reporting("keeper", pipeline.ChangedCFG, ofCode))
	want := "false false, true true, false true, true false, false false, "
	wantEqual(t, run(t, functions(3), p, pipeline.Options{}).Log, strings.Repeat(want, 3))
}

func TestNewGlobalsGetAFixedOrder(t *testing.T) {
	grow := functionPass("grow", func(c *pipeline.Context, f *ir.Function) pipeline.Change {
		m := c.Module()
		table := ir.NewGlobal(ir.OpVariable, "table", m.Int(32), 0)
		table.SetInit(ir.ConstInt(m.Int(32), int64(f.NumInstrs())))
		f.AddHelper(table)
		callee := m.Declare([]string{"odd", "even"}[f.NumInstrs()%2], ir.FuncOf(m.Void(), m.Ptr()), nil)
		ir.Before(f.Entry().First()).Call(callee, table.Value())
		return pipeline.ChangedInstructions
	})
	got := run(t, functions(40), parse(t, "grow", grow), pipeline.Options{VerifyEach: true})
	wantContains(t, got.Module+got.Error, "@table = global i32 5\n@table.1 = global i32 6\n", "declare void @even(ptr)\n\ndeclare void @odd(ptr)")
}

func TestModulePassFansOut(t *testing.T) {
	size := &analysis.Key[int]{Compute: func(_ *analysis.Cache, f *ir.Function, n *int) { *n = f.NumInstrs() }}
	fan := modulePass("fan", func(c *pipeline.Context, m *ir.Module) pipeline.Change {
		last := m.Function("f2")
		c.Printf("before %d, ", *size.Of(c.Focus(last)))
		change := c.ForEach(m.Functions(), func(c *pipeline.Context, f *ir.Function) pipeline.Change {
			c.Printf("%d, ", *size.Of(c.Cache))
			return sweep.Run(c, f)
		})
		c.Printf("after %d, %t\n", *size.Of(c.Focus(last)), change == pipeline.ChangedInstructions)
		return change
	})
	got := run(t, functions(3), parse(t, "fan", fan), pipeline.Options{VerifyEach: true})
	wantEqual(t, got.Log+got.Error, "before 7, 5, 6, 7, after 4, true\n6 fan removed\n")
}

func TestHooksNestAndMaySkip(t *testing.T) {
	hook := func(name, skipped string) pipeline.Hook {
		return func(c *pipeline.Context, e *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
			c.Printf("%s:%s:%s[", name, e.Text, e.Unit())
			defer c.Printf("]")
			if e.Pass.Name == skipped {
				return pipeline.Unchanged
			}
			return run()
		}
	}
	options := pipeline.Options{Hooks: []pipeline.Hook{hook("out", "b"), hook("in", "")}}
	got := run(t, functions(1), parse(t, "a,b", tracer("a"), tracer("b")), options)
	wantEqual(t, got.Log, "out:a:f0[in:a:f0[a(f0) ]]out:b:f0[]")
}

func TestCancellation(t *testing.T) {
	for _, passes := range []string{"stop,late", "cgscc(stop,late)"} {
		ctx, cancel := context.WithCancel(t.Context())
		stop := functionPass("stop", func(c *pipeline.Context, _ *ir.Function) pipeline.Change {
			for cancel(); !c.Canceled(); {
				runtime.Gosched()
			}
			return pipeline.Unchanged
		})
		late := functionPass("late", func(*pipeline.Context, *ir.Function) pipeline.Change {
			t.Error("a pass ran after the cancellation")
			return pipeline.Unchanged
		})
		if err := parse(t, passes, stop, late).Run(ctx, irtest.Read(t, functions(9)), pipeline.Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", passes, err)
		}
	}
}

func BenchmarkOverhead(b *testing.B) {
	const size, passes = 200, 20
	idle := functionPass("idle", func(*pipeline.Context, *ir.Function) pipeline.Change { return pipeline.Unchanged })
	idle.Required = true
	m := irtest.Read(b, callChain(size))
	names := strings.Repeat("idle,", passes-1) + "idle"
	for name, text := range map[string]string{"none": "", "function": names, "cgscc": "cgscc(" + names + ")"} {
		p := parse(b, text, idle)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := p.Run(b.Context(), m, pipeline.Options{Workers: 1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
