package dibuild_test

import (
	"fmt"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
	"github.com/ir-opt/iropt/ir/dibuild"
)

// The source is:
//
//	fn square(x: int): int {
//	    return x * x
//	}
func Example() {
	m := ir.NewModule()
	i64 := m.Int(64)
	unit := dibuild.NewUnit(m, dibuild.Options{File: "square.src", Producer: "my compiler"})
	integer := unit.Basic("int", i64, di.EncodingSigned)

	f := m.AddFunction("square", ir.FuncOf(i64, i64))
	scope := unit.Function(f, "square", 1, integer, integer)
	b, x := ir.AtEnd(f.NewBlock("")), f.Args()[0].SetName("x")
	scope.Param(0, "x", 1, integer).Assign(b, x)
	b.Loc = scope.At(2, 14)
	b.Ret(b.Mul(x, x).SetName("product"))

	fmt.Print(f)
	fmt.Println(verify.Module(m, verify.Options{}))
	fmt.Println(b.Loc)
	// Output:
	// define i64 @square(i64 %x) !dbg !0 {
	//     #dbg_value(i64 %x, !1, !DIExpression(), !2)
	//   %product = mul i64 %x, %x, !dbg !3
	//   ret i64 %product, !dbg !3
	// }
	// <nil>
	// !DILocation(line: 2, column: 14, scope: !0)
}
