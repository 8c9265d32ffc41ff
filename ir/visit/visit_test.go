package visit_test

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/ir/visit"
)

func mustRead(source string) *ir.Module {
	m, err := text.ReadString("in.ll", source, text.ReadOptions{})
	if err != nil {
		panic(err)
	}
	return m
}

func TestEachInstructionHasOneKind(t *testing.T) {
	var called []string
	var v visit.Visitor
	for field, callback := range reflect.ValueOf(&v).Elem().Fields() {
		if !slices.Contains(strings.Fields("Instr Function Global Block Constant Type Node"), field.Name) {
			callback.Set(reflect.MakeFunc(field.Type, func([]reflect.Value) []reflect.Value {
				called = append(called, field.Name)
				return nil
			}))
		}
	}
	var arena ir.Arena
	for op := ir.OpRet; op.IsInstruction(); op++ {
		called = nil
		if visit.Value(arena.NewInstr(op, ir.NewModule().Void()), v); len(called) != 1 {
			t.Errorf("%s goes to %v", op, called)
		}
	}
}

func TestReferences(t *testing.T) {
	f := mustRead(`
		%pair = type { i8, [2 x i16] }
		@g = global i8 0
		@noted = global i8 0
		declare void @take(ptr)
		define void @f() {
		entry:
		  br label %next, !note !0
		next:
		  %p = phi ptr [ getelementptr (i8, ptr @g, i64 1), %entry ]
		  call void @take(ptr byval(%pair) blockaddress(@f, %next))
		  store i64 1, ptr @g
		  ret void
		}
		!0 = distinct !{!0, ptr @noted}`).Function("f")
	var seen, types []string
	v := visit.Visitor{
		Enter:    func(b *ir.Block) { seen = append(seen, b.Name()+":") },
		Function: func(f *ir.Function) { seen = append(seen, "@"+f.Name()) },
		Global:   func(g *ir.Global) { seen = append(seen, "@"+g.Name()) },
		Block:    func(b *ir.Block) { seen = append(seen, "%"+b.Name()) },
		Constant: func(c *ir.Value) { seen = append(seen, c.OperandString()[:1]) },
		Type:     func(t *ir.Type) { types = append(types, t.String()) },
	}
	visit.Function(f, v)
	if got, want := strings.Join(seen, " "), "entry: %next next: %entry g @g 1 @take b @f %next @g"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	slices.Sort(types)
	if got, want := strings.Join(types, ", "), "%pair, [2 x i16], i16, i64, i8, label, ptr, void, void (), void (ptr)"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	seen, v.Node = nil, func(*ir.Metadata) { seen = append(seen, "!") }
	if visit.Value(f.Entry().First(), v); strings.Join(seen, " ") != "%next ! @noted" {
		t.Errorf("with metadata, got %s", seen)
	}
}

func TestDeepAndSharedStructure(t *testing.T) {
	const depth = 5000
	m := ir.NewModule()
	c, n := m.AddVariable("g", m.Bool(true)).Value(), m.MDTuple()
	c = ir.ConstCast(ir.OpPtrToInt, c, m.Int(64))
	for range depth {
		c, n = ir.ConstBinary(ir.OpAdd, 0, c, c), m.MDTuple(n, n)
	}
	m.AddVariable("deep", c).AddMetadata(ir.MDType, n)
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 10))
	constants, nodes := 0, 0
	visit.Module(m, visit.Visitor{Constant: func(*ir.Value) { constants++ }, Node: func(*ir.Metadata) { nodes++ }})
	if constants != depth+2 || nodes != depth+1 {
		t.Errorf("saw %d constants and %d nodes", constants, nodes)
	}
}

const editable = `
declare void @old()
declare void @new()
define i8 @f(i8 %x) {
entry:
  br label %next
next:
  %p = phi i8 [ %x, %entry ]
  %q = phi i8 [ 1, %entry ]
  call void @old()
  ret i8 %p
}`

func TestEditor(t *testing.T) {
	m := mustRead(editable)
	f := m.Function("f")
	var e visit.Editor
	changed, err := e.Function(f, visit.Visitor{
		Phi: func(p ir.Phi) {
			if p.HasUses() {
				e.Replace(e.Freeze(e.Current().Operand(0)))
			}
		},
		Unary:    func(*ir.Value) { t.Error("a new instruction is visited") },
		Function: func(callee *ir.Function) { e.ReplaceOperand(callee.Value(), m.Function("new").Value()) },
		Instr: func(v *ir.Value) {
			if v.Op() == ir.OpRet {
				e.Erase()
				e.Unreachable()
			}
		},
		Return: func(*ir.Value) { t.Error("an erased instruction is visited") },
	})
	const want = "[%q = phi i8 [ 1, %entry ] %p = freeze i8 %x call void @new() unreachable]"
	if got := fmt.Sprint(slices.Collect(f.LastBlock().Instrs())); got != want || !changed || err != nil {
		t.Errorf("got %s, %v, %v", got, changed, err)
	}
	if changed, _ := e.Function(f, visit.Visitor{Instr: func(v *ir.Value) { e.Replace(v) }}); changed {
		t.Error("replacing each instruction by itself is a change")
	}
	if _, err := e.Function(f, visit.Visitor{Phi: func(p ir.Phi) { e.FNeg(p.Value) }}); err == nil {
		t.Error("the builder's error is lost")
	}
}
