package local_test

import (
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// edit reads a module, changes its @f, and checks that the result is valid and has the wanted lines.
func edit(t *testing.T, source string, change func(f *ir.Function), want ...string) {
	t.Helper()
	m := irtest.Read(t, source)
	change(m.Function("f"))
	if err := verify.Module(m, verify.Options{Workers: 1}); err != nil {
		t.Fatal(err)
	}
	for _, line := range want {
		if got := text.String(m); !strings.Contains(got, line) {
			t.Errorf("no %q in:\n%s", line, got)
		}
	}
}

func TestFoldRemoveAndMerge(t *testing.T) {
	edit(t, `define i32 @f() {
entry:
  switch i32 1, label %other [ i32 1, label %join  i32 2, label %join  i32 3, label %join  i32 4, label %more ]
other:
  br label %join
more:
  br label %join
join:
  %r = phi i32 [ 7, %entry ], [ 8, %other ], [ 7, %entry ], [ 7, %entry ], [ 9, %more ]
  ret i32 %r
}`, func(f *ir.Function) {
		local.FoldTerminator(f.Entry())
		local.RemoveUnreachableBlocks(f, cfg.NewOrder(f).Contains)
		local.MergeIntoPredecessor(f.LastBlock(), nil)
	}, "entry:\n  ret i32 7\n}")
}

const invoking = `declare i32 @g()
define i32 @f() personality ptr @g {
entry:
  %a = invoke i32 @g() to label %next unwind label %pad
next:
  %b = invoke i32 @g() to label %done unwind label %pad
done:
  ret i32 %b
pad:
  %n = phi i32 [ 1, %entry ], [ 2, %next ]
  %e = landingpad i32 cleanup
  ret i32 %e
}`

func TestInvokeToCallAndBack(t *testing.T) {
	edit(t, invoking, func(f *ir.Function) { local.RemoveUnwindEdge(f.Entry()) }, "%a = call i32 @g()", "phi i32 [ 2, %next ]\n")
	edit(t, invoking, func(f *ir.Function) {
		pad := f.LastBlock()
		local.CallToInvoke(ir.Call{Value: local.RemoveUnwindEdge(f.Entry())}, pad)
		pad.CopyPhiEntry(f.Entry(), pad.First().OperandUse(0).Block())
	}, "to label %a.noexc unwind label %pad")
}

func TestChangeToUnreachable(t *testing.T) {
	edit(t, invoking, func(f *ir.Function) { local.ChangeToUnreachable(f.Entry().Next().First()) },
		"ret i32 poison", "phi i32 [ 1, %entry ]\n")
}

func TestSplitLandingPad(t *testing.T) {
	edit(t, invoking, func(f *ir.Function) { new(cfg.Editor).SplitPreds(f.LastBlock(), []*ir.Block{f.Entry()}, ".one") },
		"%lpad.phi = phi i32 [ %lpad.one, %pad.one ], [ %lpad.one.split-lp, %pad.one.split-lp ]")
}

func TestMergeDuplicatePhis(t *testing.T) {
	edit(t, `define i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %a = phi i32 [ 1, %entry ], [ 2, %then ]
  %b = phi i32 [ 2, %entry ], [ 1, %then ]
  %d = phi i32 [ 1, %entry ], [ 2, %then ]
  %r = add i32 %b, %d
  ret i32 %r
}`, func(f *ir.Function) { local.MergeDuplicatePhis(f.LastBlock()) }, "add i32 %b, %a")
}

func TestMerge(t *testing.T) {
	const loads = `define void @f(ptr %p) {
  %a = load i32, ptr %p, align 4, !range !{i32 0, i32 4}, !noundef !{}
  %b = load i32, ptr %p, align 2, !range !{i32 2, i32 9}
  ret void
}`
	merge := func(placement local.Placement) func(*ir.Function) {
		return func(f *ir.Function) { local.Merge(f.Entry().First(), f.Entry().First().Next(), placement) }
	}
	edit(t, loads, merge(local.Stays), "align 4, !range !0, !noundef", "!0 = !{i32 0, i32 4}")
	edit(t, loads, merge(local.Moves), "%a = load i32, ptr %p, align 2, !range !0\n", "!0 = !{i32 0, i32 9}")
}
