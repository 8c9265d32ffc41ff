package ir_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/text"
)

// mustRead returns the first definition in a module's text.
func mustRead(source string) *ir.Function {
	m, err := text.ReadString("in.ll", source, text.ReadOptions{})
	if err != nil {
		panic(err)
	}
	return m.Functions()[slices.IndexFunc(m.Functions(), func(f *ir.Function) bool { return !f.IsDeclaration() })]
}

// local returns the argument, label or instruction of that name.
func local(f *ir.Function, name string) *ir.Value {
	values := slices.Concat(f.Args(), slices.Collect(f.Instrs()))
	for b := range f.Blocks() {
		values = append(values, b.Label())
	}
	return values[slices.IndexFunc(values, func(v *ir.Value) bool { return v.Name() == name })]
}

func mustVerify(t *testing.T, f *ir.Function) {
	t.Helper()
	if err := verify.Module(f.Module(), verify.Options{Workers: 1}); err != nil {
		t.Fatalf("%v\n%s", err, f)
	}
}

// A model is what a block should be after some edits, kept in plain slices.
type model struct {
	order    []*ir.Value
	operands map[*ir.Value][]*ir.Value
}

func (m *model) users(v *ir.Value) (ids []int) {
	for _, user := range m.order {
		for _, operand := range m.operands[user] {
			if operand == v {
				ids = append(ids, user.ID())
			}
		}
	}
	slices.Sort(ids)
	return ids
}

func (m *model) replace(old, with *ir.Value, accept func(user *ir.Value) bool) {
	for user, operands := range m.operands {
		for i := range operands {
			if operands[i] == old && accept(user) {
				operands[i] = with
			}
		}
	}
}

func (m *model) check(t *testing.T, b *ir.Block) {
	t.Helper()
	backward := slices.Collect(b.Backward())
	if slices.Reverse(backward); !slices.Equal(slices.Collect(b.Instrs()), m.order) || !slices.Equal(backward, m.order) ||
		b.Len() != len(m.order) || b.Function().NumInstrs() != len(m.order) {
		t.Fatal("the block's list is wrong")
	}
	for i, v := range m.order {
		var got []int
		for u := range v.Uses() {
			if got = append(got, u.User().ID()); !private.IR.IsLinked(u) || u.Value() != v || u.User().OperandUse(u.Index()) != u {
				t.Fatalf("a use of instruction %d is stale", i)
			}
		}
		slices.Sort(got)
		want := m.users(v)
		switch n := len(want); {
		case !slices.Equal(v.AppendOperands(nil), m.operands[v]):
			t.Fatalf("instruction %d has the wrong operands", i)
		case !slices.Equal(got, want):
			t.Fatalf("instruction %d is used by %v, want %v", i, got, want)
		case v.NumUses() != n || v.HasOneUse() != (n == 1) || !v.HasAtLeastUses(n) || v.HasAtLeastUses(n+1) ||
			(v.SoleUser() != nil) != (len(slices.Compact(want)) == 1):
			t.Fatalf("the %d uses of instruction %d are miscounted", n, i)
		case i > 0 && (!m.order[i-1].ComesBefore(v) || v.ComesBefore(m.order[i-1])):
			t.Fatalf("instruction %d is out of order", i)
		}
	}
}

func TestRandomEditsKeepTheLists(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		f := mustRead("define i32 @f() { %first = add i32 1, 2  ret i32 0 }")
		f.Entry().Last().Erase()
		block, first := f.Entry(), f.Entry().First()
		i32, constant := first.Type(), first.Operand(0)
		m := model{[]*ir.Value{first}, map[*ir.Value][]*ir.Value{first: first.AppendOperands(nil)}}
		pick := func() *ir.Value { return m.order[random.IntN(len(m.order))] }
		place := func(v, at *ir.Value, offset int) {
			m.order = slices.DeleteFunc(m.order, func(w *ir.Value) bool { return w == v })
			m.order = slices.Insert(m.order, slices.Index(m.order, at)+offset, v)
		}
		for range 300 {
			v, w, x := pick(), pick(), pick()
			phi, isPhi := v.AsPhi()
			switch edit := random.IntN(12); {
			case edit == 0:
				made := ir.Before(x).Add(v, w)
				m.operands[made] = []*ir.Value{v, w}
				place(made, x, 0)
			case edit == 1:
				made := block.NewPhi(i32, 1).Value
				m.order = slices.Insert(m.order, 0, made)
			case edit == 2:
				made := v.Clone()
				made.InsertAfter(x)
				m.operands[made] = slices.Clone(m.operands[v])
				place(made, x, 1)
			case edit == 3 && v != x:
				v.InsertBefore(x)
				place(v, x, 0)
			case edit == 4 && v != x:
				v.Remove()
				v.InsertAfter(x)
				place(v, x, 1)
			case edit == 5 && v != w:
				v.ReplaceAndErase(w)
				m.replace(v, w, func(*ir.Value) bool { return true })
				m.order = slices.DeleteFunc(m.order, func(y *ir.Value) bool { return y == v })
			case edit == 6:
				v.ReplaceUsesIf(constant, func(u *ir.Use) bool { return u.User().ComesBefore(x) })
				m.replace(v, constant, func(user *ir.Value) bool { return slices.Index(m.order, user) < slices.Index(m.order, x) })
			case edit == 7 && isPhi && phi.NumIncoming() > 0:
				i, last := random.IntN(phi.NumIncoming()), phi.NumIncoming()-1
				phi.RemoveIncoming(i)
				m.operands[v][i] = m.operands[v][last]
				m.operands[v] = m.operands[v][:last]
			case edit == 8 && isPhi:
				phi.RemoveIncomingIf(func(value *ir.Value, _ *ir.Block) bool { return value == w })
				m.operands[v] = slices.DeleteFunc(m.operands[v], func(value *ir.Value) bool { return value == w })
			case isPhi:
				phi.AddIncoming(w, block)
				m.operands[v] = append(m.operands[v], w)
			default:
				v.SwapOperands()
				v.SetOperand(1, w)
				m.operands[v] = []*ir.Value{m.operands[v][1], w}
			}
			m.check(t, block)
		}
	}
}

func TestOrderSurvivesInsertionAtOnePlace(t *testing.T) {
	f := mustRead("define i32 @f(i32 %x) { %y = freeze i32 %x  ret i32 %y }")
	y, b := local(f, "y"), ir.Before(f.Entry().Last())
	for range 2000 {
		b.Freeze(y)
		y.Clone().InsertAfter(y)
		f.Entry().Prepend(y.Clone())
	}
	for v := range f.Instrs() {
		if v.Next() != nil && !v.ComesBefore(v.Next()) {
			t.Fatalf("%s does not come before the next instruction", v)
		}
	}
}

const diamond = `
define i32 @f(i1 %c, i32 %x) {
entry:
  %a = add i32 %x, 1
  %b = mul i32 %a, %a
  br i1 %c, label %then, label %join, !prof !0
then:
  %d = sub i32 %a, %b
  br label %join
join:
  %p = phi i32 [ %b, %entry ], [ %d, %then ]
  ret i32 %p
}
!0 = !{!"branch_weights", i32 1, i32 9}`

func TestUsesByBlock(t *testing.T) {
	f := mustRead(diamond)
	a, d := local(f, "a"), local(f, "d")
	if !a.IsUsedIn(d.Block()) || a.IsUsedIn(f.LastBlock()) || !a.IsUsedOutside(f.Entry()) {
		t.Error("%a is used in entry and then, and nowhere else")
	}
	if d.IsUsedOutside(d.Block()) {
		t.Error("a phi uses its value at the end of the incoming block")
	}
	a.ReplaceUsesOutside(f.Entry(), local(f, "x"))
	if d.String() != "%d = sub i32 %x, %b" || a.SoleUser() != local(f, "b") {
		t.Errorf("got\n%s", f)
	}
}

func TestEdges(t *testing.T) {
	f := mustRead(diamond)
	branch, then, join := f.Entry().Terminator(), local(f, "d").Block(), f.LastBlock()
	branch.SwapSuccs()
	if weights, _ := branch.BranchWeights(); branch.Succ(0) != join || !slices.Equal(weights.Weights, []uint64{9, 1}) {
		t.Errorf("swapping gives %s with %v", branch, weights)
	}

	tail := f.Entry().SplitBefore(local(f, "b"), "tail")
	phi, _ := local(f, "p").AsPhi()
	if mustVerify(t, f); phi.ValueFor(tail) != local(f, "b") || then.SinglePred() != tail {
		t.Errorf("splitting gives\n%s", f)
	}

	branch.ReplaceSucc(then, join)
	join.CopyPhiEntry(tail, tail)
	join.RemovePhiEntry(then)
	ir.EraseBlocks(then)
	if mustVerify(t, f); join.NumPreds() != 2 || join.SinglePred() != nil || join.UniquePred() != tail || f.NumBlocks() != 3 {
		t.Errorf("redirecting gives\n%s", f)
	}
}

func TestErasingAUsedValuePanics(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "still uses") {
			t.Errorf("got %s", message)
		}
	}()
	local(mustRead(diamond), "d").Erase()
}

func TestRecordsFollowValuesAndStayInPlace(t *testing.T) {
	f := mustRead(diamond)
	m, a, b, x := f.Module(), local(f, "a"), local(f, "b"), local(f, "x")
	uses, node := a.NumUses(), m.MDTuple()
	r := ir.NewRecord(ir.RecordValue, a, node, node, node)
	if ir.Before(b).InsertRecord(r); r.Instr() != b || a.NumUses() != uses {
		t.Error("a record stands before the builder's place, and is no use")
	}
	if b.InsertBefore(a); r.Instr() != f.Entry().Terminator() {
		t.Error("a record moved with the instruction after it")
	}
	var cloner ir.Cloner
	if copied := cloner.Function(f, "g").Entry().Terminator().FirstRecord(); copied.Value(0) != cloner.Value(a) {
		t.Error("a copied record does not refer to the copied value")
	}
	spare := ir.Before(a).Freeze(x)
	if a.ReplaceAndErase(spare); r.Value(0) != spare {
		t.Error("a record did not follow a replacement")
	}
	spare.ReplaceUsesIf(x, func(*ir.Use) bool { return true })
	if spare.Erase(); !r.IsKilled() {
		t.Error("a record still refers to an erased value")
	}
}

func TestComparingInstructions(t *testing.T) {
	f := mustRead(diamond)
	a := local(f, "a")
	twin := a.Clone()
	for _, step := range []struct {
		edit func()
		want [3]bool
	}{
		{func() { twin.SetName("twin") }, [3]bool{true, true, true}},
		{func() { twin.SetFlags(ir.NSW) }, [3]bool{false, true, true}},
		{func() { twin.SetOperand(1, twin.Operand(0)) }, [3]bool{false, false, true}},
		{func() { twin = local(f, "b") }, [3]bool{}},
	} {
		step.edit()
		if got := [3]bool{a.Identical(twin), a.IdenticalWhenDefined(twin, 0), a.SameOperation(twin, 0)}; got != step.want {
			t.Errorf("%s: identical, identical when defined and the same operation are %v, want %v", twin, got, step.want)
		}
	}
}

func TestBuilderNamesTheFaultyCall(t *testing.T) {
	for want, build := range map[string]func(b *ir.Builder, x *ir.Value){
		"add: ":                     func(b *ir.Builder, x *ir.Value) { b.FNeg(b.Add(x, b.Module().Bool(true))) },
		"load: it is not a binary":  func(b *ir.Builder, x *ir.Value) { b.Binary(ir.OpLoad, x, x) },
		"freeze: it is not a cast":  func(b *ir.Builder, x *ir.Value) { b.Cast(ir.OpFreeze, x, x.Type()) },
		"extractvalue: an index":    func(b *ir.Builder, x *ir.Value) { b.ExtractValue(x, 0) },
		"phi: a token":              func(b *ir.Builder, _ *ir.Value) { b.Phi(b.Module().Token()) },
		"phi: an incoming value":    func(b *ir.Builder, x *ir.Value) { b.AddIncoming(b.Phi(b.Module().Ptr()), x, b.Block()) },
		"switch: a case":            func(b *ir.Builder, x *ir.Value) { b.AddCase(b.Switch(x, b.Block()), x, b.Block()) },
		"call: llvm.smax is not":    func(b *ir.Builder, x *ir.Value) { b.Intrinsic(intrinsic.SMax, nil, x, x) },
		"call: the name of llvm.tr": func(b *ir.Builder, _ *ir.Value) { b.Intrinsic(intrinsic.Trap, nil) },
	} {
		f := mustRead(diamond)
		f.Module().AddVariable("llvm.trap", f.Module().Bool(true))
		b := ir.Before(local(f, "a"))
		build(b, local(f, "x"))
		if got := fmt.Sprint(b.Err()); !strings.Contains(got, "edit_test.go:") || !strings.Contains(got, want) {
			t.Errorf("got %s, want %s…", got, want)
		}
	}
}

func TestResetPrinterSeesEdits(t *testing.T) {
	f := mustRead("define i8 @f(i8) { %2 = add i8 %0, 1  %3 = mul i8 %0, 2  ret i8 %3 }")
	var p ir.Printer
	before := string(p.AppendValue(nil, f.Entry().Last()))
	f.Entry().First().Erase()
	p.Reset()
	if after := string(p.AppendValue(nil, f.Entry().Last())); before != "ret i8 %3" || after != "ret i8 %2" {
		t.Errorf("printed %q, then %q", before, after)
	}
}
