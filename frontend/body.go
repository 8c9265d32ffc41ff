package frontend

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ssa"
)

// A Body builds the definition of one function from top to bottom. Like its builder, it goes on after
// a mistake; [Body.Finish] tells the first.
type Body struct {
	*ir.Builder
	// KeepInMemory leaves the variables on the stack, where a debugger can always read and change them.
	KeepInMemory bool

	function *ir.Function
	slots    []*ir.Value
	blocks   []*ir.Block
	err      error
}

// Define begins the body of f, which has none yet, at a new entry block.
func Define(f *ir.Function) *Body {
	hadBody := !f.IsDeclaration()
	b := &Body{Builder: ir.AtEnd(f.NewBlock("entry")), function: f}
	if hadBody {
		b.fail("@%s has a body already", f.Name())
	}
	return b
}

// Function returns the function that b defines.
func (b *Body) Function() *ir.Function { return b.function }

// Err returns the first mistake so far, with the Go call that made it, or nil.
func (b *Body) Err() error {
	if b.err != nil {
		return b.err
	}
	return b.Builder.Err()
}

// fail blames the caller of the exported function that calls it.
func (b *Body) fail(format string, args ...any) {
	if b.Err() == nil {
		_, file, line, _ := runtime.Caller(2)
		b.err = fmt.Errorf("%s:%d: %s", file, line, fmt.Sprintf(format, args...))
	}
}

// NewBlock returns a block that can be branched to now, and begun later by [Body.Start].
func (b *Body) NewBlock(name string) *ir.Block {
	block := b.function.NewUnplacedBlock(name)
	b.blocks = append(b.blocks, block)
	return block
}

// Start puts a block from [Body.NewBlock] at the end of the function, and goes on there. If the block
// before it is still open, that falls through into it.
func (b *Body) Start(block *ir.Block) {
	if block.IsPlaced() {
		b.fail("the block '%s' was started before", block.Name())
	}
	b.Jump(block)
	block.MoveBefore(nil)
	b.MoveToEnd(block)
}

// IsOpen reports whether the current block has no terminator yet. Code that follows a terminator,
// such as statements after a return, needs a new block.
func (b *Body) IsOpen() bool { return b.Block().Terminator() == nil }

// Jump branches to target if the current block is still open.
func (b *Body) Jump(target *ir.Block) {
	if b.IsOpen() {
		b.Br(target)
	}
}

// A Variable is a mutable local of one function.
type Variable struct{ slot ir.Alloca }

// Type returns the type of v's values.
func (v Variable) Type() *ir.Type { return v.slot.AllocatedType() }

// Address returns where v is, for the whole call of its function. If the address is used for anything
// but loading and storing v's type, v stays in memory.
func (v Variable) Address() *ir.Value { return v.slot.Value }

// NewVariable returns a variable whose value is undefined until it is set. It takes its room once,
// even if it is made inside a loop.
func (b *Body) NewVariable(name string, t *ir.Type) Variable {
	if !t.IsSized() {
		b.fail("the variable '%s' cannot be of type %s, which has no size", name, t)
		t = b.Module().Int(8)
	}
	slot := ir.AtEnd(b.Block()).Alloca(t).SetName(name)
	if len(b.slots) == 0 {
		b.function.Entry().Prepend(slot)
	} else {
		slot.InsertAfter(b.slots[len(b.slots)-1])
	}
	b.slots = append(b.slots, slot)
	return Variable{ir.Alloca{Value: slot}}
}

// Get returns what v holds here.
func (b *Body) Get(v Variable) *ir.Value {
	if v.slot.Function() != b.function {
		b.fail("the variable '%s' belongs to another function", v.slot.Name())
		return ir.Poison(v.Type())
	}
	return b.Load(v.Type(), v.Address())
}

// Set makes v hold a value from here on.
func (b *Body) Set(v Variable, value *ir.Value) {
	switch {
	case v.slot.Function() != b.function:
		b.fail("the variable '%s' belongs to another function", v.slot.Name())
	case value.Type() != v.Type():
		b.fail("the variable '%s' holds %s, not %s", v.slot.Name(), v.Type(), value.Type())
	default:
		b.Store(value, v.Address())
	}
}

// CString returns the address of a new private constant with the bytes of s and a zero.
func (b *Body) CString(s string) *ir.Value {
	m := b.Module()
	data := m.ConstString(s + "\x00")
	g := ir.NewGlobal(ir.OpVariable, ".str", data.Type(), m.Layout().GlobalsAddrSpace())
	g.Linkage, g.UnnamedAddr, g.Constant, g.Align = ir.Private, ir.GloballyUnnamed, true, 1
	g.SetInit(data)
	b.function.AddHelper(g)
	return g.Value()
}

// Finish verifies the function and puts its variables in SSA form, with their debug info. It drops the
// blocks that were neither started nor branched to. The body and its variables cannot be used afterwards.
func (b *Body) Finish() error { return b.finish(new(finisher)) }

// A finisher is the memory that finishing takes, which serves one body after another.
type finisher struct {
	checker  verify.Checker
	promoter ssa.Promoter
	tree     cfg.DomTree
}

func (b *Body) finish(with *finisher) error {
	for _, block := range b.blocks {
		switch {
		case block.IsPlaced():
		case block.HasPreds():
			return cmp.Or(b.Err(), fmt.Errorf("the block '%s' of @%s is branched to, but was never started", block.Name(), b.function.Name()))
		default:
			ir.EraseBlocks(block)
		}
	}
	if err := b.Err(); err != nil {
		return err
	}
	if err := with.checker.Function(b.function); err != nil || b.KeepInMemory {
		return err
	}
	promotable := slices.DeleteFunc(b.slots, func(slot *ir.Value) bool { return !ssa.IsPromotable(slot) })
	with.tree.Compute(b.function)
	with.promoter.Promote(promotable, func() *cfg.DomTree { return &with.tree })
	return nil
}
