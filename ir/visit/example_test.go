package visit_test

import (
	"fmt"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/visit"
)

func ExampleModule() {
	m := mustRead(`
		@table = constant [1 x ptr] [ptr @leaf]
		declare void @leaf()
		define void @f() {
		  call void @leaf()
		  call void @f()
		  ret void
		}`)
	calls := 0
	visit.Module(m, visit.Visitor{
		Call:     func(ir.Call) { calls++ },
		Function: func(f *ir.Function) { fmt.Println("refers to", f.Name()) },
	})
	fmt.Println(calls, "calls")
	// Output:
	// refers to leaf
	// refers to leaf
	// refers to f
	// 2 calls
}

func ExampleEditor() {
	f := mustRead(`
		define i32 @f(i32 %x) {
		  fence seq_cst
		  %twice = add i32 %x, %x
		  ret i32 %twice
		}`).Function("f")
	var e visit.Editor
	changed, err := e.Function(f, visit.Visitor{
		Fence: func(*ir.Value) { e.Erase() },
		Binary: func(v *ir.Value) {
			if v.Op() == ir.OpAdd && v.Operand(0) == v.Operand(1) {
				e.Replace(e.Mul(v.Operand(0), ir.ConstInt(v.Type(), 2)))
			}
		},
	})
	fmt.Print(f)
	fmt.Println(changed, err)
	// Output:
	// define i32 @f(i32 %x) {
	//   %twice = mul i32 %x, 2
	//   ret i32 %twice
	// }
	// true <nil>
}
