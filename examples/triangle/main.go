// Triangle builds one function, optimizes it and prints it. It is the first step of docs/tutorial.md.
package main

import (
	"context"
	"log"
	"os"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/frontend"
	"github.com/ir-opt/iropt/ir"
)

func main() {
	m, err := frontend.NewModule("triangle", frontend.HostTriple())
	check(err)
	i64 := m.Int(64)
	f := m.AddFunction("triangle", ir.FuncOf(i64, i64))

	// sum = 0; while n > 0 { sum += n; n -= 1 }; return sum
	b := frontend.Define(f)
	n, sum := b.NewVariable("n", i64), b.NewVariable("sum", i64)
	b.Set(n, f.Args()[0])
	b.Set(sum, ir.Zero(i64))
	test, loop, done := b.NewBlock("test"), b.NewBlock("loop"), b.NewBlock("done")
	b.Start(test)
	b.CondBr(b.Cmp(ir.SGT, b.Get(n), ir.Zero(i64)), loop, done)
	b.Start(loop)
	b.Set(sum, b.Add(b.Get(sum), b.Get(n)))
	b.Set(n, b.Sub(b.Get(n), ir.ConstInt(i64, 1)))
	b.Br(test)
	b.Start(done)
	b.Ret(b.Get(sum))
	check(b.Finish())

	check(iropt.Optimize(context.Background(), m, "default<O2>"))
	check(iropt.Write(os.Stdout, m, iropt.WriteOptions{}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
