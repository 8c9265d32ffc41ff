package interp_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/interp"
	"github.com/ir-opt/iropt/ir/text"
)

func parse(source string) *ir.Module {
	return must(text.ReadString("test.ll", source, text.ReadOptions{}))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// throwing answers every call with an exception.
func throwing(c *interp.Call) interp.Value {
	c.Unwind()
	return interp.Int(c.Callee.Module().Int(32), 42)
}

// TestCases runs each function under testdata that has a "; want:" line above it.
// That gives part of the result, and in brackets the choices that were made.
func TestCases(t *testing.T) {
	expectation := regexp.MustCompile(`; want: (.*?)(?: \[(.*)\])?\r?\ndefine .*@(\w+)\(`)
	for _, file := range must(filepath.Glob("testdata/*.ll")) {
		source := string(must(os.ReadFile(file)))
		m, cases := parse(source), expectation.FindAllStringSubmatch(source, -1)
		if len(cases) == 0 || len(cases) != strings.Count(source, "; want:") {
			t.Errorf("%s: an expectation is missing or malformed", file)
		}
		for _, c := range cases {
			options := interp.Options{MaxSteps: 1e6, MaxMemory: 32 << 20, Extern: throwing}
			result := interp.New(m, options).Run(t.Context(), m.Function(c[3]))
			matches := result.String() == c[1] || result.Outcome > interp.Exited && strings.Contains(result.String(), c[1])
			if !matches || result.Choices.String() != c[2] {
				t.Errorf("%s: @%s: got %v [%v], want %s [%s]", file, c[3], result, result.Choices, c[1], c[2])
			}
		}
	}
}

func ExampleMachine_Run() {
	m := parse(`
		declare i32 @ask(i32)
		define i32 @f(ptr %p, i32 %n) {
		  %answer = call i32 @ask(i32 %n)
		  store i32 %answer, ptr %p
		  %r = add nsw i32 %n, 2147483647
		  ret i32 %r
		}`)
	i32 := m.Int(32)
	machine := interp.New(m, interp.Options{
		Trace:  true,
		Extern: func(c *interp.Call) interp.Value { return interp.Int(i32, 10*c.Args[0].Bits().Int64()) },
	})
	cell := must(machine.NewObject("cell", 4, 4))
	result := machine.Run(context.Background(), m.Function("f"), must(cell.Pointer(m.Ptr())), interp.Int(i32, 7))
	fmt.Println(result)
	fmt.Println(result.Calls[0].Callee.Name(), result.Calls[0].Args, must(cell.Load(0, i32)))
	// Output:
	// returned poison
	// ask [7] 70
}

func TestChooserDecides(t *testing.T) {
	m := parse(`define { i8, i8, i16 } @f() {
		%frozen = freeze i8 poison
		%sum = add i8 undef, 3
		%nan = fdiv half 0.0, 0.0
		%bits = bitcast half %nan to i16
		%a = insertvalue { i8, i8, i16 } poison, i8 %frozen, 0
		%b = insertvalue { i8, i8, i16 } %a, i8 %sum, 1
		%c = insertvalue { i8, i8, i16 } %b, i16 %bits, 2
		ret { i8, i8, i16 } %c
	}`)
	ones := func(_ interp.Choice, width int) apint.Int { return apint.AllOnes(width) }
	result := interp.New(m, interp.Options{Chooser: ones}).Run(t.Context(), m.Function("f"))
	if got := fmt.Sprint(result, " ", result.Choices); got != "returned {-1, 2, -512} undef, freeze, NaN" {
		t.Error(got)
	}
}

func TestMachinesShareAModuleAndTouchOnlyWhatTheyUse(t *testing.T) {
	m := parse(`
		@huge = global [1000000000000 x i8] zeroinitializer
		@list = global { ptr, i32 } { ptr @huge, i32 5 }
		define i32 @f(i32 %n) {
			%p = getelementptr i8, ptr @list, i64 8
			%old = atomicrmw add ptr %p, i32 %n seq_cst
			%new = load i32, ptr %p
			ret i32 %new
		}`)
	var group sync.WaitGroup
	for n := range int64(4) {
		group.Go(func() {
			machine := interp.New(m, interp.Options{})
			result := machine.Run(t.Context(), m.Function("f"), interp.Int(m.Int(32), n))
			if result.Value.Bits().Int64() != 5+n || fmt.Sprint(machine.Objects()) != "[@list]" {
				t.Errorf("run %d: %v, with objects %v", n, result, machine.Objects())
			}
		})
	}
	group.Wait()
}

func TestOpaqueBodiesAndCancellation(t *testing.T) {
	m := parse(`
		define void @spin() { br label %loop
		loop: br label %loop }
		define void @f() { call void @spin()
		ret void }`)
	opaque := interp.Options{
		Opaque: func(*ir.Function) bool { return true },
		Extern: func(*interp.Call) interp.Value { return interp.Value{} },
	}
	if result := interp.New(m, opaque).Run(t.Context(), m.Function("f")); result.Outcome != interp.Returned {
		t.Error(result)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result := interp.New(m, interp.Options{}).Run(ctx, m.Function("f")); result.Reason != context.Canceled.Error() {
		t.Error(result)
	}
}

func BenchmarkLoop(b *testing.B) {
	m := parse(`
		@table = global [256 x i32] zeroinitializer
		define i32 @mix(i32 noundef %x) {
			%slot = alloca i32
			store i32 %x, ptr %slot
			%y = load i32, ptr %slot
			%r = mul i32 %y, 31
			ret i32 %r
		}
		define void @f() {
		entry:
			br label %loop
		loop:
			%i = phi i32 [ 0, %entry ], [ %next, %loop ]
			%low = and i32 %i, 255
			%index = zext i32 %low to i64
			%p = getelementptr inbounds [256 x i32], ptr @table, i64 0, i64 %index
			%old = load i32, ptr %p
			%new = call i32 @mix(i32 noundef %old)
			store i32 %new, ptr %p
			%next = add nsw i32 %i, 1
			%more = icmp slt i32 %next, 10000
			br i1 %more, label %loop, label %done
		done:
			ret void
		}`)
	var steps int64
	for b.Loop() {
		steps += interp.New(m, interp.Options{}).Run(b.Context(), m.Function("f")).Steps
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(steps), "ns/step")
}

func TestFloatIsRoundedToItsType(t *testing.T) {
	m := parse("define float @f(float %x) { ret float %x }")
	f := m.Function("f")
	result := interp.New(m, interp.Options{}).Run(t.Context(), f, interp.Float(f.Args()[0].Type(), 0.1))
	if got := result.Value.Float().Float64(); got != float64(float32(0.1)) {
		t.Errorf("got %v", got)
	}
}
