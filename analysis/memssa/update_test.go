package memssa_test

import (
	"testing"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/memssa"
	"github.com/ir-opt/iropt/internal/irtest"
)

func TestRedirectedEdgeMakesAPhi(t *testing.T) {
	f := irtest.Read(t, `
define i8 @f(i1 %c, ptr %p) {
entry: br i1 %c, label %write, label %read
write: store i8 1, ptr %p
       br label %exit
read:  %x = load i8, ptr %p
       ret i8 %x
exit:  ret i8 0
}`).Function("f")
	write, read := f.Entry().Succ(0), f.Entry().Succ(1)
	cache := analysis.NewCache(f)
	g := memssa.Of(cache)
	if g.Clobber(read.First()) != memssa.LiveOnEntry {
		t.Fatal("the load sees a store that cannot reach it")
	}

	write.Terminator().SetSucc(0, read)
	analysis.Dominators.Invalidate(cache)
	analysis.Order.Invalidate(cache)
	g.EdgesChanged()
	if clobber := g.Clobber(read.First()); !g.IsPhi(clobber) || g.Block(clobber) != read {
		t.Errorf("the load does not see a phi of its block:\n%s", g.Append(nil))
	}
}
