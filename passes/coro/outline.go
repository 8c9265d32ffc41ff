package coro

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/target"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/ssa"
)

// A part is a copy of a coroutine that starts at the landings and returns where the coroutine suspends or
// ends. Until it is finished, it has uses that their values no longer dominate. Those are called stranded.
type part struct {
	co       *coroutine
	f        *ir.Function
	frame    *ir.Value
	copies   ir.Cloner
	dispatch ir.Switch
	dom      *cfg.DomTree
}

// anyRole is that of a part which is made only to be looked at, and has the paths of all others.
const anyRole role = -2

func (co *coroutine) probe() *part {
	return co.outline(ir.NewFunction("", partSignature(co.f.Module()), 0), anyRole)
}

func (co *coroutine) declarePart(r role) *ir.Function {
	m := co.f.Module()
	f := ir.NewFunction(co.f.Name()+"."+roleNames[r], partSignature(m), co.f.Value().Type().AddrSpace())
	f.MakeLocal(ir.Internal)
	f.Conv, f.GC, f.Personality, f.Section, f.Align = ir.ConvFast, co.f.GC, co.f.Personality, co.f.Section, co.f.Align
	f.Value().SetMetadata(ir.MDDbg, co.f.Subprogram())
	// What describes a call of the ramp does not hold for one of a part.
	kept := co.f.Attrs().Func().Without(m, ir.AttrPresplitCoroutine, ir.AttrCoroDestroyOnlyWhenComplete, ir.AttrMemory,
		ir.AttrAllocKind, ir.AttrAllocSize, ir.AttrNoRecurse, ir.AttrNoReturn, ir.AttrWillReturn, ir.AttrSpeculatable)
	f.SetAttrs(m.AttrList(kept, nil, m.AttrSet(ir.AttrNoUndef.Attr(), ir.AttrNonNull.Attr(),
		ir.AttrAlign.Of(uint64(co.frame.align)), ir.AttrDereferenceable.Of(co.frame.size()))))
	return f
}

// outline gives f the body of a part.
func (co *coroutine) outline(f *ir.Function, r role) *part {
	p := &part{co: co, f: f, frame: f.Args()[0].SetName("frame")}
	entry, nowhere := f.NewBlock("coro.dispatch"), f.NewBlock("coro.invalid")
	ir.AtEnd(nowhere).Unreachable()
	// The arguments become instructions that never run, so that all their uses are stranded.
	b := ir.AtEnd(f.NewBlock(""))
	for _, arg := range co.f.Args() {
		p.copies.Map(arg, b.Freeze(ir.Poison(arg.Type())).SetName(arg.Name()))
	}
	b.Unreachable()
	p.copies.Blocks(f, nowhere, slices.Collect(co.f.Blocks()))

	p.cutExits()
	p.lowerFrees(r)
	for _, query := range callsOf(f, intrinsic.CoroIsInRamp) {
		query.ReplaceAndErase(f.Module().Bool(false))
	}
	for _, point := range co.points {
		if suspend := p.copies.Value(point.suspend); point.final {
			decide(suspend, destroy)
		} else if r != anyRole {
			decide(suspend, min(r, destroy))
		}
	}
	p.hoistAddresses()
	for original := range co.f.Blocks() {
		local.FoldTerminator(p.copies.Block(original))
	}

	index := ir.Poison(f.Module().Int(32))
	if b = ir.AtEnd(entry); r != anyRole {
		index = co.index.load(b, p.frame).SetName("index")
	}
	p.dispatch = b.Switch(index, nowhere)
	for i, point := range co.points {
		if co.mayBeAt(point, r) {
			p.dispatch.AddCase(ir.ConstInt(index.Type(), int64(i)), p.copies.Block(point.landing()))
		}
	}
	p.dom = cfg.NewDomTree(f)
	return p
}

// mayBeAt reports whether a part may be called while the coroutine is suspended at p.
func (co *coroutine) mayBeAt(p point, r role) bool {
	if p.final {
		return r != resume
	}
	return r == resume || r == anyRole || !co.f.Has(ir.AttrCoroDestroyOnlyWhenComplete)
}

// cutExits makes the part return at the coroutine's ends and transfers.
func (p *part) cutExits() {
	replaceLast := func(b *ir.Block, with func(*ir.Builder) *ir.Value) {
		last := b.Last()
		with(ir.Before(last))
		last.Erase()
	}
	for b := range p.f.Blocks() {
		if last := b.Last(); last != nil && last.Op() == ir.OpRet {
			if call := b.MustTailCall(); call != nil {
				ir.Call{Value: call}.SetTail(ir.TailUnmarked)
			}
			replaceLast(b, (*ir.Builder).RetVoid)
		}
	}
	for _, original := range p.co.ends {
		end := ir.Call{Value: p.copies.Value(original.Value)}
		if !original.IsUnwind() {
			replaceLast(end.Block(), (*ir.Builder).RetVoid)
		} else if funclet, ok := end.Bundle("funclet"); ok && funclet.Inputs[0].Op() == ir.OpCleanupPad {
			replaceLast(end.Block(), func(b *ir.Builder) *ir.Value { return b.CleanupRet(funclet.Inputs[0], nil) })
		}
		end.Erase()
	}
	for _, original := range p.co.transfers {
		transfer := ir.Call{Value: p.copies.Value(original.Value)}
		if p.co.hasTailCalls() {
			transfer.SetTail(ir.MustTail)
		}
		replaceLast(transfer.Block(), (*ir.Builder).RetVoid)
	}
}

// hasTailCalls reports whether the code generator can always make an indirect call a jump.
func (co *coroutine) hasTailCalls() bool {
	triple := co.c.Target().Triple
	if triple.IsWasm() {
		features, _ := co.f.Attrs().Func().Text("target-features")
		return slices.Contains(strings.Split(features, ","), "+tail-call")
	}
	if triple.Arch == target.ARM {
		return !strings.Contains(co.f.Module().Triple, "v6") // whose Thumb has none
	}
	return triple.IsX86() || triple.IsAArch64() || triple.IsRISCV() ||
		slices.Contains([]target.Arch{target.UnknownArch, target.LoongArch64, target.SystemZ}, triple.Arch)
}

// lowerFrees says whether the part has memory to free.
func (p *part) lowerFrees(r role) {
	m := p.f.Module()
	for _, original := range p.co.frees {
		free := p.copies.Value(original.Value)
		memory := free.Operand(1)
		switch {
		case r == cleanup:
			memory = ir.Zero(m.Ptr())
		case r == resume && p.co.parts[cleanup] != nil: // a coroutine that runs off its end may have been elided
			b := ir.Before(free)
			destroyer := b.Load(m.Ptr(), offsetBy(b, p.frame, partOffset(m, destroy)))
			onHeap := b.Cmp(ir.EQ, destroyer, genericAddress(&p.co.parts[destroy].Global))
			memory = b.Select(onHeap, memory, ir.Zero(m.Ptr()))
		}
		free.ReplaceAndErase(memory)
	}
}

// hoistAddresses moves to the entry the static allocas, and the addresses that are at a fixed distance
// from one or from the frame. These need no room in the frame.
func (p *part) hoistAddresses() {
	entry := p.f.Entry()
	p.copies.Value(p.co.begin.Value).ReplaceAndErase(p.frame)
	for b := range p.co.dom.Preorder() {
		for v := range p.copies.Block(b).Instrs() {
			fixed := v.Op() == ir.OpAlloca && b.IsEntry() && v.Operand(0).IsConstant()
			if gep, ok := v.AsGEP(); ok || v.Op() == ir.OpAddrSpaceCast {
				fixed = v.Operand(0) == p.frame || v.Operand(0).Block() == entry
				if fixed && ok {
					_, fixed = gep.ConstOffset()
				}
			}
			if fixed {
				entry.Append(v).SetLoc(nil)
			}
		}
	}
}

// runs reports whether the part can reach its copy of a block of the coroutine.
func (p *part) runs(original *ir.Block) bool { return p.dom.IsReachable(p.copies.Block(original)) }

// strandedUses returns those of the part's copy of a value of the coroutine.
func (p *part) strandedUses(original *ir.Value) (uses []*ir.Use) {
	def := p.copies.Value(original)
	for u := range def.Uses() {
		if p.dom.IsReachable(u.Block()) && !p.dom.DominatesUse(def, u) {
			uses = append(uses, u)
		}
	}
	return uses
}

// finish makes the part a valid function.
func (p *part) finish() {
	var frameless ir.BlockMap[bool]
	for b := range p.co.f.Blocks() {
		frameless.Set(p.copies.Block(b), p.co.frameless.Get(b))
	}
	for _, s := range p.co.spills {
		p.reload(s, &frameless)
	}
	for _, save := range callsOf(p.f, intrinsic.CoroSave) {
		save.ReplaceAndErase(ir.Zero(save.Type()))
	}
	declareLocals(p.frame, p.dispatch.Value)
	forgetStrandedVariables(p.dom)
	local.RemoveUnreachableBlocks(p.f, p.dom.IsReachable)
	for b := range p.f.Blocks() {
		local.FoldSingleEntryPhis(b)
	}
	for v := range p.f.Entry().Backward() {
		if local.IsTriviallyDead(v, nil) {
			local.Erase(v)
		}
	}
	debuginfo.Unshare(p.f)
}

// reload makes the stranded uses of a value read it from the frame. That happens in the block of the use
// where it can, and otherwise on entry to the part, when the frame is sure to be there.
func (p *part) reload(s *spill, frameless *ir.BlockMap[bool]) {
	def := p.copies.Value(s.value)
	loads := map[*ir.Block]*ir.Value{}
	loadIn := func(b *ir.Block, at *ir.Value) *ir.Value {
		if loads[b] == nil {
			loads[b] = s.field.load(ir.Before(at), p.frame).SetName(def.Name())
		}
		return loads[b]
	}
	var updater *ssa.Updater
	for _, u := range p.strandedUses(s.value) {
		b := u.Block()
		if at := b.FirstInsertionPoint(); at != nil && !s.lags && !frameless.Get(b) && !takesOperandsEarly(b) {
			u.Set(loadIn(b, at))
			continue
		}
		if updater == nil {
			updater = &p.co.updater
			updater.Reset(def.Type(), def.Name())
			updater.Define(p.f.Entry(), loadIn(p.f.Entry(), p.dispatch.Value))
			updater.Define(def.Block(), def)
		}
		updater.Rewrite(u)
	}
}

// takesOperandsEarly reports whether b starts with a pad that may use values, before which nothing can go.
func takesOperandsEarly(b *ir.Block) bool { return b.Pad() != nil && b.Pad().Op() != ir.OpLandingPad }
