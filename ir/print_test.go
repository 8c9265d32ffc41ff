package ir

import (
	"math"
	"strconv"
	"testing"
)

func TestPrintedNumbers(t *testing.T) {
	var p Printer
	check := func(x int64) {
		p.buf = p.buf[:0]
		if p.int(x); string(p.buf) != strconv.FormatInt(x, 10) {
			t.Fatalf("%d is printed as %s", x, p.buf)
		}
	}
	for x := range int64(20_000) {
		check(x)
		check(x * 1000)
		check(-x*100 - 99)
	}
	check(math.MinInt64)
}

func TestLocalNamesAreMadeUnique(t *testing.T) {
	m := NewModule()
	i32 := m.Int(32)
	f := m.AddFunction("f", FuncOf(i32, i32, i32))
	arg := f.Args()[0].SetName("x1")
	b := f.NewBlock("x")
	add := func(name string) *Value { return f.Arena().NewInstr(OpAdd, i32, arg, f.Args()[1]).SetName(name) }
	older := b.Append(add("x"))
	b.Prepend(add("x"))
	b.Append(add(""))
	b.Append(f.Arena().NewInstr(OpRet, m.Void(), older))
	const want = `define i32 @f(i32 %x1, i32 %0) {
x2:
  %x3 = add i32 %x1, %0
  %x = add i32 %x1, %0
  %1 = add i32 %x1, %0
  ret i32 %x
}
`
	if got := f.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := add("").String(); got != "%<badref> = add i32 %x1, %0" {
		t.Errorf("a detached instruction is printed as %s", got)
	}
}

func TestBrokenInstructionsArePrinted(t *testing.T) {
	m := NewModule()
	for op := OpRet; op.IsInstruction(); op++ {
		for n := range 4 {
			if n > 0 && (op.IsCall() || op == OpPhi) {
				continue
			}
			if text := (*Arena)(nil).NewInstr(op, m.Void(), make([]*Value, n)...).String(); text[:2] != op.String()[:2] {
				t.Errorf("%v with %d missing operands is printed as %s", op, n, text)
			}
		}
	}
}

func TestCommentStaysOnItsLine(t *testing.T) {
	v := (*Arena)(nil).NewInstr(OpUnreachable, NewModule().Void())
	v.SetComment("one\r\nret void")
	if got := v.String(); got != "unreachable ; one ; ret void" {
		t.Errorf("got %q", got)
	}
}
