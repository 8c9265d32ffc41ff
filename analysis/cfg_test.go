package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/internal/irtest"
)

func TestCheckFindsOnlyChangedGraphs(t *testing.T) {
	m := irtest.Read(t, `
define void @f(i1 %c) {
entry: br label %head
head:  br i1 %c, label %left, label %right
left:  br label %head
right: br label %head
}`)
	f := m.Function("f")
	var spare analysis.Cache
	c := analysis.NewCache(f)
	head := analysis.Order.Of(c).ReversePostorder()[1]
	if !analysis.Loops.Of(c).IsHeader(head) || !analysis.PostDominators.Of(c).Dominates(head, f.Entry()) {
		t.Fatal("the loop was not found")
	}
	head.Terminator().SwapSuccs()
	if err := c.Check(&spare); err != nil {
		t.Errorf("after swapping two edges: %v", err)
	}
	f.Entry().Terminator().SetSucc(0, f.LastBlock())
	if err := c.Check(&spare); !strings.Contains(fmt.Sprint(err), "'domtree' is out of date") {
		t.Errorf("after moving an edge: %v", err)
	}
}
