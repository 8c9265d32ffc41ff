package pipeline_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// callChain returns n functions, each of which calls the next.
func callChain(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "define void @f%d() {\n  call void @f%d()\n  ret void\n}\n", i, i+1)
	}
	return b.String() + fmt.Sprintf("declare void @f%d()\n", n)
}

func calls(f *ir.Function) (list []ir.Call) {
	for v := range f.Instrs() {
		if call, ok := v.AsCall(); ok {
			list = append(list, call)
		}
	}
	return list
}

var list = pipeline.CallGraphPass{Name: "list", Run: func(c *pipeline.Context, s *pipeline.Component) pipeline.Change {
	for _, f := range s.Functions() {
		c.Printf("%s", f.Name())
	}
	c.Printf("%s ", map[bool]string{true: "*"}[s.IsRecursive()])
	return pipeline.Unchanged
}}

func TestCalleesComeFirst(t *testing.T) {
	const source = `
define void @a() { call void @b()  call void @s()  ret void }
define void @b() { call void @c()  ret void }
define void @c() { call void @b()  call void @d()  call void @x()  ret void }
define void @d() { ret void }
define void @s() { call void @s()  ret void }
declare void @x()`
	last := pipeline.CallGraphPass{Name: "last", Run: func(*pipeline.Context, *pipeline.Component) pipeline.Change { return pipeline.Unchanged }}
	last.Finish = func(c *pipeline.Context, m *ir.Module) pipeline.Change {
		c.Printf("finish")
		m.Function("a").SetName("renamed")
		return pipeline.ChangedInstructions
	}
	got := run(t, source, parse(t, "cgscc(last,list,t,last)", list, last, tracer("t")), pipeline.Options{VerifyEach: true})
	wantEqual(t, got.Log+got.Error, "d t(d) cb* t(c) t(b) s* t(s) a t(a) finish")
	wantContains(t, got.Module, "@renamed")
}

// resolve makes the first call through a frozen constant direct.
var resolve = functionPass("resolve", func(_ *pipeline.Context, f *ir.Function) pipeline.Change {
	for _, call := range calls(f) {
		if callee := call.Callee(); callee.Op() == ir.OpFreeze {
			call.SetCallee(callee.Operand(0))
			return pipeline.ChangedInstructions
		}
	}
	return pipeline.Unchanged
})

func TestCallsThatBecomeDirectAreRevisited(t *testing.T) {
	const source = `
define void @a() { %p = freeze ptr @b  call void %p()  call void %p()  call void %p()  ret void }
define void @b() { ret void }`
	for passes, want := range map[string]string{
		"cgscc(list,resolve)":            "b a ",
		"cgscc(devirt<1>(list,resolve))": "b a a ",
		"cgscc(devirt<9>(list,resolve))": "b a a a a ",
	} {
		wantEqual(t, run(t, source, parse(t, passes, list, resolve), pipeline.Options{}).Log, want)
	}
}

func TestRevisitSparesTheRestOfAComponent(t *testing.T) {
	const source = `
define void @a() { %p = freeze ptr @a  call void %p()  call void @b()  ret void }
define void @b() { call void @c()  ret void }
define void @c() { call void @a()  ret void }`
	touch := pipeline.CallGraphPass{Name: "touch", Run: func(c *pipeline.Context, s *pipeline.Component) pipeline.Change {
		s.Changed(c.Module().Function("b"))
		return pipeline.ChangedInstructions
	}}
	always := tracer("t")
	always.Required = true
	got := run(t, source, parse(t, "devirt<4>(touch,resolve,t)", touch, resolve, always), pipeline.Options{})
	wantEqual(t, got.Log, "t(c) t(b) t(a) t(b) t(a) ")
}

func TestAddedFunctionsJoinTheComponent(t *testing.T) {
	split := pipeline.CallGraphPass{Name: "split", Run: func(c *pipeline.Context, s *pipeline.Component) pipeline.Change {
		if len(s.Functions()) > 1 {
			return pipeline.Unchanged
		}
		f := s.Functions()[0]
		part := ir.NewFunction(f.Name()+".part", f.Signature(), 0)
		s.Add(part)
		ir.AtEnd(part.NewBlock("")).RetVoid()
		ir.Before(f.Entry().First()).Call(part)
		c.Printf("%t ", s.Contains(part) && !s.IsFinished(part))
		return pipeline.ChangedInstructions
	}}
	got := run(t, callChain(2), parse(t, "cgscc(t,split)", split, tracer("t")), pipeline.Options{VerifyEach: true})
	wantEqual(t, got.Log+got.Error, "t(f1) true t(f1) t(f1.part) t(f0) true t(f0) t(f0.part) ")
	wantContains(t, got.Module, "define void @f0.part() {\n  ret void\n}\n\ndefine void @f1.part()")
}

// randomCalls returns functions that call each other, mostly downwards, and some through pointers.
func randomCalls(dice *rand.Rand, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "define void @f%d() {\n", i)
		for j := range dice.IntN(4) {
			switch near := max(0, min(n-1, i+1-dice.IntN(8))); dice.IntN(3) {
			case 0:
				fmt.Fprintf(&b, "  %%p%d = freeze ptr @f%d\n  call void %%p%[1]d()\n", j, dice.IntN(n))
			default:
				fmt.Fprintf(&b, "  call void @f%d()\n", near)
			}
		}
		b.WriteString("  ret void\n}\n")
	}
	return b.String()
}

// A call that becomes direct can name a function that another worker is at. Whatever the timing,
// the call must see that function's new attributes exactly if it counts as finished.
func TestLateCalleesAreSeenAlikeByAnyNumberOfWorkers(t *testing.T) {
	seen := map[string]bool{}
	mark := pipeline.CallGraphPass{Name: "mark", Run: func(c *pipeline.Context, s *pipeline.Component) pipeline.Change {
		for _, f := range s.Functions() {
			for _, call := range calls(f) {
				callee := call.Target()
				if callee == nil || s.Contains(callee) {
					continue
				}
				cold, finished := call.Has(ir.AttrCold), s.IsFinished(callee)
				if c.Printf("%t/%t ", cold, finished); finished {
					c.Count("instructions of callees", callee.NumInstrs())
				}
			}
			runtime.Gosched()
			f.AddAttrs(ir.OnFunc, ir.AttrCold.Attr())
		}
		return pipeline.ChangedInstructions
	}}
	p := parse(t, "cgscc(devirt<2>(mark,resolve))", mark, resolve)
	for seed := range uint64(25) {
		got := run(t, randomCalls(rand.New(rand.NewPCG(seed, 1)), 80), p, pipeline.Options{VerifyEach: true})
		wantEqual(t, got.Error, "")
		for word := range strings.FieldsSeq(got.Log) {
			seen[word] = true
		}
	}
	if !seen["true/true"] || !seen["false/false"] || seen["true/false"] || seen["false/true"] {
		t.Errorf("attributes and being finished went together as in %v", seen)
	}
}

func TestFailureInComponentReleasesWaiters(t *testing.T) {
	fail := pipeline.CallGraphPass{Name: "fail", Run: func(c *pipeline.Context, s *pipeline.Component) pipeline.Change {
		for _, f := range c.Module().Functions() {
			s.IsFinished(f)
		}
		if s.Contains(c.Module().Function("f20")) {
			panic("oops")
		}
		return pipeline.Unchanged
	}}
	got := run(t, randomCalls(rand.New(rand.NewPCG(1, 2)), 80), parse(t, "fail", fail), pipeline.Options{})
	wantContains(t, got.Error, "the pass 'fail' panicked on (", "f20")
}
