package reroute_test

import (
	"testing"

	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

func TestACycleKeepsAHeader(t *testing.T) {
	m := irtest.Read(t, `
define void @f(i1 %c) {
entry:
  br i1 %c, label %first, label %second
first:
  br i1 %c, label %second, label %done
second:
  br label %first
done:
  ret void
cut.off:
  br label %cut.off
}`)
	f := m.Function("f")
	entry := f.Entry()
	first, second := entry.Succ(0), entry.Succ(1)
	var g reroute.Graph
	g.Reset(f)
	if !g.IsHeader(first) || g.IsHeader(second) || !g.IsHeader(f.LastBlock()) {
		t.Fatal("the headers are not first and cut.off")
	}
	// Now the cycle is entered at its other block, which swallows the header.
	g.JumpTo(entry.Last(), second)
	if merged := g.MergeChain(first); merged != second || !g.IsHeader(merged) {
		t.Errorf("the merged block is no header:\n%s", text.String(m))
	}
}
