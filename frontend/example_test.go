package frontend_test

import (
	"fmt"
	"log"

	"github.com/ir-opt/iropt/frontend"
	"github.com/ir-opt/iropt/ir"
)

// The source is:
//
//	fn gcd(a, b) { while b != 0 { a, b = b, a % b }; return a }
func ExampleBody() {
	m := ir.NewModule()
	i64 := m.Int(64)
	f := m.AddFunction("gcd", ir.FuncOf(i64, i64, i64))

	body := frontend.Define(f)
	a, b := body.NewVariable("a", i64), body.NewVariable("b", i64)
	body.Set(a, f.Args()[0])
	body.Set(b, f.Args()[1])
	test, loop, done := body.NewBlock("test"), body.NewBlock("loop"), body.NewBlock("done")
	body.Start(test)
	body.CondBr(body.Cmp(ir.NE, body.Get(b), ir.Zero(i64)), loop, done)
	body.Start(loop)
	rest := body.URem(body.Get(a), body.Get(b))
	body.Set(a, body.Get(b))
	body.Set(b, rest)
	body.Br(test)
	body.Start(done)
	body.Ret(body.Get(a))
	if err := body.Finish(); err != nil {
		log.Fatal(err)
	}
	for v := range test.Instrs() {
		fmt.Println(v)
	}
	// Output:
	// %b.0 = phi i64 [ %1, %entry ], [ %3, %loop ]
	// %a.0 = phi i64 [ %0, %entry ], [ %b.0, %loop ]
	// %2 = icmp ne i64 %b.0, 0
	// br i1 %2, label %loop, label %done
}

// All functions are declared first, so that any can call any other.
func ExampleDefineAll() {
	m, err := frontend.NewModule("greetings.src", "x86_64-unknown-linux-gnu")
	if err != nil {
		log.Fatal(err)
	}
	greetings := []string{"hello", "goodbye"}
	for _, greeting := range greetings {
		m.AddFunction("say_"+greeting, ir.FuncOf(m.Void()))
	}
	err = frontend.DefineAll(m.Functions(), frontend.Options{}, func(i int, b *frontend.Body) error {
		b.Call(m.Declare("puts", ir.FuncOf(m.Int(32), m.Ptr()), nil), b.CString(greetings[i]))
		b.RetVoid()
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, g := range m.Variables() {
		fmt.Print(g)
	}
	// Output:
	// @.str = private unnamed_addr constant [6 x i8] c"hello\00", align 1
	// @.str.1 = private unnamed_addr constant [8 x i8] c"goodbye\00", align 1
}
