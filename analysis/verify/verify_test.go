package verify_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir"
)

const diamond = `
@g = global i32 0
define i32 @f(i1 %c, i32 %x) {
entry:
  %a = add i32 %x, 1
  br i1 %c, label %then, label %join
then:
  %b = load i32, ptr @g
  br label %join
join:
  %p = phi i32 [ %a, %entry ], [ %b, %then ]
  ret i32 %p
}
define void @other(i32 %y) {
  ret void
}`

// TestBrokenEdits makes the mistakes that passes make, which no text can express.
func TestBrokenEdits(t *testing.T) {
	type parts struct {
		m       *ir.Module
		a, load *ir.Value
		then    *ir.Block
	}
	for want, edit := range map[string]func(parts){
		"in no block":                  func(p parts) { p.a.Remove() },
		"used by an instruction that":  func(p parts) { p.load.Function().Arena().NewInstr(ir.OpFreeze, p.a.Type(), p.a) },
		"does not end in a terminator": func(p parts) { p.then.Last().Erase() },
		"last instruction":             func(p parts) { ir.Before(p.load).Unreachable() },
		"another function":             func(p parts) { p.a.SetOperand(0, p.m.Function("other").Args()[0]) },
		"another module":               func(p parts) { p.m.Lookup("g").SetInit(ir.Zero(ir.NewModule().Int(32))) },
		"not in this module":           func(p parts) { p.m.Remove(p.m.Lookup("g")) },
		"placeholder":                  func(p parts) { p.a.SetOperand(1, ir.NewPlaceholder(p.a.Type())) },
		"is missing":                   func(p parts) { p.a.SetOperand(1, nil) },
		"differ in type":               func(p parts) { p.a.SetOperand(1, p.m.Bool(true)) },
		"not dominated":                func(p parts) { p.a.InsertBefore(p.load) },
		"one entry for each edge":      func(p parts) { p.then.Last().SetSucc(0, p.then) },
		"not a block of this function": func(p parts) { p.then.Last().SetSucc(0, p.then.Function().NewUnplacedBlock("")) },
	} {
		m := irtest.Read(t, diamond)
		entry := m.Function("f").Entry()
		edit(parts{m, entry.First(), entry.Next().First(), entry.Next()})
		if err := verify.Module(m, verify.Options{Workers: 1}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestErrorShowsThePlace(t *testing.T) {
	err := verify.Module(irtest.Read(t, strings.Replace(diamond, "ret i32 %p", "ret i32 %b", 1)), verify.Options{Workers: 1})
	var fault *ir.Error
	if !errors.As(err, &fault) || !strings.HasPrefix(err.Error(), "test.ll:12:3: error: ") ||
		fault.Detail != "  ret i32 %b\nin function @f" {
		t.Errorf("got %v", err)
	}
}

func TestFirstErrorForAnyWorkers(t *testing.T) {
	var source strings.Builder
	for i := range 200 {
		fmt.Fprintf(&source, "define void @f%d(ptr %%p) { load i8, ptr %%p, !noalias !%d  ret void }\n", i, min(i/50, 1))
	}
	m := irtest.Read(t, source.String()+"!0 = !{}\n!1 = !{!0}")
	for _, workers := range []int{1, 2, 16} {
		if err := verify.Module(m, verify.Options{Workers: workers}); err == nil || !strings.HasSuffix(err.Error(), "@f50") {
			t.Errorf("with %d workers: %v", workers, err)
		}
	}
}

func TestBrokenDebugInfoComesLast(t *testing.T) {
	m := irtest.Read(t, diamond)
	m.AddNamedNodes("llvm.dbg.cu", m.MDTuple())
	var onlyDebug *verify.DebugInfoError
	if err := verify.Module(m, verify.Options{Workers: 2}); !errors.As(err, &onlyDebug) {
		t.Errorf("got %v, want a fault in debug info", err)
	}
	m.Function("other").Entry().Last().Erase()
	if err := verify.Module(m, verify.Options{Workers: 2}); err == nil || errors.As(err, &onlyDebug) {
		t.Errorf("got %v, want the missing terminator", err)
	}
}

func TestCheckerIsReusable(t *testing.T) {
	var c verify.Checker
	broken := irtest.Read(t, "define void @f(i32 nonnull %x) { ret void }").Function("f")
	sound := irtest.Read(t, diamond).Function("f")
	for range 2 {
		if first, again := c.Function(broken), c.Function(broken); first == nil || again == nil || c.Function(sound) != nil {
			t.Fatal("the verdict depends on what was checked before")
		}
	}
	if n := testing.AllocsPerRun(10, func() { _ = c.Function(sound) }); n > 0 {
		t.Errorf("checking a sound function allocates %v times", n)
	}
}

func BenchmarkFunction(b *testing.B) {
	var source strings.Builder
	source.WriteString("declare i32 @g(ptr noundef)\ndefine void @f(ptr %p) {\nbr label %b0\n")
	const blocks = 500
	for i := range blocks {
		fmt.Fprintf(&source, `b%[1]d: %%q%[1]d = getelementptr i32, ptr %%p, i64 %[1]d
			%%x%[1]d = load i32, ptr %%q%[3]d  %%y%[1]d = call i32 @g(ptr noundef %%q%[1]d)
			%%c%[1]d = icmp eq i32 %%x%[1]d, %%y%[1]d  br i1 %%c%[1]d, label %%b%[2]d, label %%b%[3]d
			`, i, i+1, i/2)
	}
	fmt.Fprintf(&source, "b%d: ret void }", blocks)
	f := irtest.Read(b, source.String()).Function("f")
	var c verify.Checker
	for b.Loop() {
		if err := c.Function(f); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*f.NumInstrs()), "ns/instr")
}
