package iropt_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// A pass of one's own is a value, and is named in a pipeline like any other.
func ExampleOptimize() {
	addZero := pipeline.FunctionPass{
		Name: "add-zero",
		Doc:  "Replaces x + 0 by x.",
		Run: func(_ *pipeline.Context, f *ir.Function) (change pipeline.Change) {
			for v := range f.Instrs() {
				if v.Op() == ir.OpAdd && v.Operand(1).IsZero() {
					v.ReplaceAllUsesWith(v.Operand(0))
					v.Erase()
					change = pipeline.ChangedInstructions
				}
			}
			return change
		},
	}
	m, err := iropt.Read("in.ll", []byte("define i32 @f(i32 %x) { %y = add i32 %x, 0  ret i32 %y }"), iropt.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	if err := iropt.Optimize(context.Background(), m, "add-zero,verify", addZero); err != nil {
		log.Fatal(err)
	}
	if err := iropt.Write(os.Stdout, m, iropt.WriteOptions{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ; ModuleID = 'in.ll'
	// source_filename = "in.ll"
	//
	// define i32 @f(i32 %x) {
	//   ret i32 %x
	// }
}

func ExampleFormatOf() {
	for _, data := range []string{"BC\xc0\xde…", "\x00asm…", "; ModuleID"} {
		fmt.Println(iropt.FormatOf([]byte(data)))
	}
	// Output:
	// LLVM bitcode
	// WebAssembly
	// LLVM text
}
