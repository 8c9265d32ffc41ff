package pipeline_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// faulty returns a pass that misbehaves in @f3 and in each function after it.
func faulty(change pipeline.Change, misbehave func(*pipeline.Context, *ir.Function)) pipeline.FunctionPass {
	return functionPass("bad", func(c *pipeline.Context, f *ir.Function) pipeline.Change {
		if c.Printf("%s ", f.Name()); f.NumInstrs() < 8 {
			return pipeline.Unchanged
		}
		misbehave(c, f)
		return change
	})
}

func useBeforeDefinition(_ *pipeline.Context, f *ir.Function) {
	first := f.Entry().First()
	first.SetOperand(0, first.Next())
}

func TestFaultyPasses(t *testing.T) {
	size := &analysis.Key[int]{
		Name:    "size",
		Compute: func(_ *analysis.Cache, f *ir.Function, n *int) { *n = f.NumInstrs() },
		Check: func(cached, fresh *int) error {
			if *cached != *fresh {
				return fmt.Errorf("%d is not %d", *cached, *fresh)
			}
			return nil
		},
	}
	for name, test := range map[string]struct {
		pass pipeline.FunctionPass
		want []string
	}{
		"breaks the IR": {faulty(pipeline.ChangedInstructions, useBeforeDefinition),
			[]string{"the pass 'bad' left invalid IR on f3\ntest.ll:", "dominate"}},
		"hides a change": {faulty(pipeline.Unchanged, func(c *pipeline.Context, f *ir.Function) { sweep.Run(c, f) }),
			[]string{"the pass 'bad' misreported its change on f3\nit returned Unchanged"}},
		"hides a new edge": {faulty(pipeline.ChangedInstructions, func(_ *pipeline.Context, f *ir.Function) {
			f.Entry().Terminator().SetSucc(0, f.LastBlock())
		}), []string{"on f3\nit returned ChangedInstructions, but the control flow is different"}},
		"keeps a stale analysis": {faulty(pipeline.ChangedInstructions, func(c *pipeline.Context, f *ir.Function) {
			size.Of(c.Cache)
			size.Keep(c.Cache)
			sweep.Run(c, f)
		}), []string{"on f3\nthe cached analysis 'size' is out of date: 8 is not 4"}},
		"panics": {faulty(pipeline.Unchanged, func(*pipeline.Context, *ir.Function) { panic("oops") }),
			[]string{"the pass 'bad' panicked on f3\npanic: oops", "fault_test.go:"}},
		"adds a global": {faulty(pipeline.Unchanged, func(c *pipeline.Context, f *ir.Function) { c.Module().AddFunction("g", f.Signature()) }),
			[]string{"panicked on f3", "globals cannot change"}},
		"fans out": {faulty(pipeline.Unchanged, func(c *pipeline.Context, _ *ir.Function) { c.ForEach(nil, nil) }),
			[]string{"only a module pass can call ForEach"}},
		"refuses": {faulty(pipeline.Unchanged, func(c *pipeline.Context, f *ir.Function) { c.Errorf(f.Entry().First(), "no") }),
			[]string{"test.ll:36:3: error: no"}},
	} {
		for _, passes := range []string{"bad,after", "cgscc(bad,after)"} {
			t.Run(name+"/"+passes, func(t *testing.T) {
				got := run(t, functions(30), parse(t, passes, test.pass, tracer("after")), pipeline.Options{VerifyEach: true})
				wantContains(t, got.Error, test.want...)
				wantEqual(t, got.Log, "f0 after(f0) f1 after(f1) f2 after(f2) f3 ")
			})
		}
	}
}

func TestOutputIsAlwaysVerified(t *testing.T) {
	bad := faulty(pipeline.ChangedInstructions, useBeforeDefinition)
	known := []pipeline.Pass{
		bad,
		modulePass("whole", func(c *pipeline.Context, m *ir.Module) pipeline.Change { return bad.Run(c, m.Function("f3")) }),
		pipeline.CallGraphPass{Name: "up", Run: func(c *pipeline.Context, s *pipeline.Component) pipeline.Change {
			return bad.Run(c, s.Functions()[0])
		}},
		functionPass("helper", func(c *pipeline.Context, f *ir.Function) pipeline.Change {
			undefined := ir.NewGlobal(ir.OpVariable, "g", c.Module().Int(8), 0)
			undefined.Linkage = ir.Internal
			f.AddHelper(undefined)
			return pipeline.ChangedInstructions
		}),
	}
	for _, passes := range []string{"bad", "whole", "up", "cgscc(bad)", "helper"} {
		got := run(t, functions(9), parse(t, passes, known...), pipeline.Options{})
		wantContains(t, got.Error, "a pass left invalid IR; -verify-each tells which")
	}
	for passes, want := range map[string]string{"whole": "'whole' left invalid IR on [module]", "up": "'up' left invalid IR on (f3)"} {
		wantContains(t, run(t, functions(9), parse(t, passes, known...), pipeline.Options{VerifyEach: true}).Error, want)
	}
}

func TestVerifySeesEveryEarlierChange(t *testing.T) {
	bad := faulty(pipeline.ChangedInstructions, useBeforeDefinition)
	whole := modulePass("whole", func(c *pipeline.Context, m *ir.Module) pipeline.Change { return bad.Run(c, m.Function("f3")) })
	check := func(c *pipeline.Context) pipeline.Change {
		if c.Verify(); c.Failed() {
			c.Printf("found")
		}
		return pipeline.Unchanged
	}
	known := []pipeline.Pass{
		bad, whole,
		functionPass("each", func(c *pipeline.Context, _ *ir.Function) pipeline.Change { return check(c) }),
		modulePass("all", func(c *pipeline.Context, _ *ir.Module) pipeline.Change { return check(c) }),
	}
	for _, passes := range []string{"bad,each", "bad,all", "whole,each", "whole,all"} {
		wantContains(t, run(t, functions(5), parse(t, passes, known...), pipeline.Options{}).Log, "found")
	}
}

func TestPanicNamesPassAndFunction(t *testing.T) {
	bad := faulty(pipeline.Unchanged, func(*pipeline.Context, *ir.Function) { panic("oops") })
	fan := modulePass("fan", func(c *pipeline.Context, m *ir.Module) pipeline.Change { return c.ForEach(m.Functions(), bad.Run) })
	for _, name := range []string{"bad", "fan"} {
		p, m := parse(t, name, bad, fan), irtest.Read(t, functions(9))
		wantContains(t, run(t, functions(9), p, pipeline.Options{}).Error, "'"+name+"' panicked on f3")
		fault, ok := errors.AsType[*pipeline.PassError](p.Run(t.Context(), m, pipeline.Options{}))
		if !ok || fault.Pass != name || len(fault.Functions) != 1 || fault.Functions[0] != m.Function("f3") {
			t.Errorf("got %#v", fault)
		}
	}
}

func TestInvalidInputRunsNoPass(t *testing.T) {
	got := run(t, "define i32 @f() {\n  %a = add i32 %a, 1\n  ret i32 %a\n}", parse(t, "a", tracer("a")), pipeline.Options{})
	wantContains(t, got.Error, "test.ll:2:3: error: ")
	wantEqual(t, got.Log, "")
}

func TestInvalidDebugInfoIsDropped(t *testing.T) {
	got := run(t, `define void @f() !dbg !1 {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition)`, parse(t, ""), pipeline.Options{})
	wantContains(t, got.Log, "warning: ignoring invalid debug info: ")
	if got.Error != "" || strings.Contains(got.Module, "!dbg") {
		t.Errorf("got %+v", got)
	}
}
