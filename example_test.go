package iropt_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/ircmp"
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

// The extension picks the format to write, and the content the format to read.
func ExampleWriteFile() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	m, err := iropt.ReadFile("examples/primes.ll")
	check(err)
	check(iropt.Optimize(ctx, m, "default<O2>"))
	path := filepath.Join(dir, "primes.bc")
	check(iropt.WriteFile(ctx, path, m))

	data, err := os.ReadFile(path)
	check(err)
	again, err := iropt.Read(path, data, iropt.ReadOptions{})
	check(err)
	fmt.Println(iropt.FormatOf(data), cmp.Equal(m, again, ircmp.Structure()))
	cancel()
	fmt.Println(errors.Is(iropt.Optimize(ctx, again, "default<O2>"), context.Canceled))
	// Output:
	// LLVM bitcode true
	// true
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
