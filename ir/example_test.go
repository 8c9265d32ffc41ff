package ir_test

import (
	"fmt"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func ExampleBuilder() {
	m := ir.NewModule()
	i32 := m.Int(32)
	f := m.AddFunction("distance", ir.FuncOf(i32, i32, i32))
	x, y := f.Args()[0].SetName("x"), f.Args()[1].SetName("y")

	b := ir.AtEnd(f.NewBlock("entry"))
	difference := b.Sub(x, y).SetFlags(ir.NSW).SetName("difference")
	difference.SetComment("may be negative")
	b.Ret(b.Intrinsic(intrinsic.Abs, []*ir.Type{i32}, difference, m.Bool(false)).Value)
	fmt.Print(f)
	fmt.Println(b.Err())
	// Output:
	// define i32 @distance(i32 %x, i32 %y) {
	// entry:
	//   %difference = sub nsw i32 %x, %y ; may be negative
	//   %0 = call i32 @llvm.abs.i32(i32 %difference, i1 false)
	//   ret i32 %0
	// }
	// <nil>
}

// The error starts with the file and line of the call that made the instruction.
func ExampleBuilder_Err() {
	m := ir.NewModule()
	b := ir.AtEnd(m.AddFunction("f", ir.FuncOf(m.Void())).NewBlock(""))
	b.Add(ir.ConstInt(m.Int(32), 1), ir.ConstInt(m.Int(64), 2))
	_, reason, _ := strings.Cut(b.Err().Error(), ": ")
	fmt.Println(reason)
	// Output:
	// add: the operands differ in type: i32 and i64
}

// An instruction prints, checks and clones itself, in a block or not.
func ExampleValue_Check() {
	f := mustRead(`define i8 @f({ i8, i8 } %pair) { %first = extractvalue { i8, i8 } %pair, 0  ret i8 %first }`)
	detached := f.Entry().First().Clone().SetName("third")
	fmt.Println(detached.Check())
	detached.SetIndices(2)
	fmt.Println(detached)
	fmt.Println(detached.Check())
	// Output:
	// <nil>
	// %third = extractvalue { i8, i8 } %pair, 2
	// an index is outside { i8, i8 }
}

func ExampleValue_Uses() {
	f := mustRead(`define i8 @f(i8 %x) { %square = mul i8 %x, %x  %sum = add i8 %square, %x  ret i8 %sum }`)
	x := f.Args()[0]
	x.ReplaceUsesIf(ir.ConstInt(x.Type(), 1), func(u *ir.Use) bool { return u.User().Op() == ir.OpAdd })
	for u := range x.Uses() {
		fmt.Println("operand", u.Index(), "of", u.User())
	}
	// Unordered output:
	// operand 0 of %square = mul i8 %x, %x
	// operand 1 of %square = mul i8 %x, %x
}

// A call answers from its own attributes, and then from its callee's.
func ExampleCall() {
	f := mustRead(`
		declare ptr @find(ptr returned, ptr captures(none)) nounwind memory(argmem: read)
		define ptr @f(ptr %table, ptr %key) {
		  %found = tail call ptr @find(ptr nonnull %table, ptr %key)
		  ret ptr %found
		}`)
	call, _ := f.Entry().First().AsCall()
	fmt.Println(call.Target().Name(), call.Tail(), call.NumArgs(), call.ReturnedArg())
	fmt.Println(call.Has(ir.AttrNoUnwind), call.HasAt(ir.OnParam(0), ir.AttrNonNull))
	fmt.Println(call.Memory().At(ir.ArgMem), call.Captures(1).Attr())
	// Output:
	// find tail 2 ptr %table
	// true true
	// read captures(none)
}

func ExampleCall_AddBundle() {
	f := mustRead(`define i8 @f(i8 %x) { %y = call i8 @f(i8 %x) [ "old"() ]  ret i8 %y }`)
	call, _ := f.Entry().First().AsCall()
	call.AddBundle(ir.Bundle{Tag: "deopt", Inputs: f.Args()}).RemoveBundles("old")
	fmt.Print(f)
	// Output:
	// define i8 @f(i8 %x) {
	//   %y = call i8 @f(i8 %x) [ "deopt"(i8 %x) ]
	//   ret i8 %y
	// }
}

func ExampleValue_Intrinsic() {
	f := mustRead(`
		define void @f(ptr %from, ptr %handle) {
		  %buffer = alloca [16 x i8], align 8
		  call void @llvm.lifetime.start.p0(ptr %buffer)
		  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %buffer, ptr %from, i64 16, i1 false)
		  call void @llvm.assume(i1 true)
		  call void @llvm.coro.end(ptr %handle, i1 true, token none)
		  ret void
		}`)
	for v := range f.Instrs() {
		if marker, ok := v.AsLifetime(); ok {
			fmt.Println(marker.Object().Name(), "begins:", marker.IsStart())
		} else if transfer, ok := v.AsMemIntrinsic(); ok {
			fmt.Println(transfer.Length(), "bytes from", transfer.Source(), "to alignment", transfer.DestAlign())
		} else if end, ok := v.AsCoroEnd(); ok {
			fmt.Println("unwinds:", end.IsUnwind(), "results:", len(end.Results()))
		} else if v.IsAssumeLike() {
			fmt.Println(v.Intrinsic().Name(), "makes no code")
		}
	}
	// Output:
	// buffer begins: true
	// i64 16 bytes from ptr %from to alignment 8
	// llvm.assume makes no code
	// unwinds: true results: 0
}

// The cloner tells what became of each value, here to specialize the copy for one argument.
func ExampleCloner_Function() {
	f := mustRead(`define i8 @scale(i8 %x, i8 %by) { %y = mul i8 %x, %by  ret i8 %y }`)
	var cloner ir.Cloner
	triple := cloner.Function(f, "triple")
	f.Module().Add(&triple.Global)
	by := f.Args()[1]
	cloner.Value(by).ReplaceAllUsesWith(ir.ConstInt(by.Type(), 3))
	fmt.Print(triple)
	// Output:
	// define i8 @triple(i8 %x, i8 %by) {
	//   %y = mul i8 %x, 3
	//   ret i8 %y
	// }
}

// What is not mapped stays itself, as %x does here.
func ExampleCloner_Blocks() {
	f := mustRead(`define i8 @f(i8 %x, i8 %y) { entry: %sum = add i8 %x, %y  ret i8 %sum }`)
	cloner := ir.Cloner{Suffix: ".copy"}
	cloner.Map(f.Args()[1], ir.ConstInt(f.Args()[1].Type(), 1))
	for v := range cloner.Blocks(f, nil, []*ir.Block{f.Entry()})[0].Instrs() {
		fmt.Println(v)
	}
	// Output:
	// %sum.copy = add i8 %x, 1
	// ret i8 %sum.copy
}
