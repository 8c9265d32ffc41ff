package reroute

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/target"
	"github.com/ir-opt/iropt/passes/internal/scopes"
)

// CanCopy reports whether an instruction may be copied for some of the paths into its block.
func CanCopy(v *ir.Value) bool {
	if call, ok := v.AsCall(); ok && (call.Has(ir.AttrNoDuplicate) || v.IsConvergent()) {
		return false
	}
	needsNoPhi := v.Type().IsTokenLike() || v.Op() == ir.OpAlloca
	return !v.Op().IsPad() && !(needsNoPhi && v.IsUsedOutside(v.Block()))
}

// IsFree reports whether an instruction usually becomes no code of its own.
func IsFree(v *ir.Value, machine target.Machine) bool {
	switch v.Op() {
	case ir.OpPhi, ir.OpFreeze, ir.OpExtractValue:
		return true
	case ir.OpBitCast, ir.OpPtrToInt, ir.OpIntToPtr:
		from, to := v.Operand(0).Type(), v.Type()
		return from == to || from.IsPointer() && to == from.IntPtrType() || to.IsPointer() && from == to.IntPtrType()
	case ir.OpTrunc:
		return v.Type().IsInt() && (machine.FreeTruncate || v.Module().Layout().IsLegalWidth(v.Type().Width()))
	case ir.OpGEP:
		variables := 0
		for i, operand := range v.Operands() {
			if i > 0 && !operand.IsConstant() {
				variables++
			}
		}
		return variables == 0 || variables == 1 && machine.FreeTruncate
	}
	return v.IsAssumeLike() || v.Intrinsic() == intrinsic.Expect
}

// Thread gives some predecessors of b, each listed once, a simplified copy of it, and returns that. The
// copy jumps to target, one of b's successors, or for nil ends in a branch or switch as b does. All of b
// must pass [CanCopy].
func (g *Graph) Thread(preds []*ir.Block, b, target *ir.Block) *ir.Block {
	name := b.Name()
	if name != "" {
		name += ".thread"
	}
	made := g.f.NewUnplacedBlock(name)
	made.MoveAfter(preds[0])
	for _, pred := range preds {
		pred.Last().ReplaceSucc(b, made)
	}
	g.cloner.Reset()
	g.copyPhis(b, made)
	end := ir.AtEnd(made).Unreachable()
	g.copyBody(b, end)

	term := b.Last()
	var last *ir.Value
	if target == nil {
		last = g.cloner.Instr(g.f, term)
		last.InsertBefore(end)
	} else {
		last = ir.Before(end).Br(target)
		last.SetLoc(term.Loc())
		InheritLoop(last, term)
	}
	last.TakeRecords(end)
	end.Erase()
	g.cloner.Records(last, term)
	for succ := range made.Succs() {
		for phi := range succ.Phis() {
			g.addEntry(phi, g.cloner.Value(g.Incoming(phi, b)), made)
		}
	}
	for v := b.First(); v != term; v = v.Next() {
		g.joinCopies(v, made)
	}
	for v := range made.Instrs() {
		g.EraseIfDead(v)
	}
	g.weaken(b)
	g.Changed(made)
	return made
}

// copyPhis moves the entries of the edges that now enter made from b's phis to new ones.
func (g *Graph) copyPhis(b, made *ir.Block) {
	preds := slices.Collect(made.Preds())
	for phi := range b.Phis() {
		twin := g.f.Arena().NewPhi(phi.Type(), len(preds))
		for _, pred := range preds {
			twin.AddIncoming(g.Incoming(phi, pred), pred)
		}
		// A result of b from an earlier iteration stays behind a phi, to be told from this iteration's.
		if value := twin.CommonValue(); value != nil && value.Block() != b {
			twin.DropOperands()
			g.cloner.Map(phi.Value, value)
		} else {
			g.cloner.Map(phi.Value, made.Append(twin.SetFlags(phi.Flags()).SetName(phi.Name())))
		}
	}
	for _, pred := range preds {
		g.EdgeRemoved(pred, b)
	}
}

// copyBody copies what is between b's phis and its terminator to before end.
func (g *Graph) copyBody(b *ir.Block, end *ir.Value) {
	var declared []*ir.Metadata
	renamer := scopes.Renamer{Only: func(scope *ir.Metadata) bool { return slices.Contains(declared, scope) }}
	for v := b.FirstNonPhi(); !v.IsTerminator(); v = v.Next() {
		twin := g.cloner.Instr(g.f, v)
		twin.InsertBefore(end)
		g.cloner.Records(twin, v)
		if list := scopes.Declared(v); list != nil {
			declared = append(declared, list.Operands()...)
			v.Clone().InsertBefore(twin) // the blocks after b go on using the old names
		}
		if declared != nil {
			renamer.Apply(twin)
		}
		if !twin.HasResult() {
			continue
		}
		if simpler := simplify.Instruction(nil, twin); simpler != nil && simpler != twin && simpler.Block() != b {
			g.cloner.Map(v, simpler)
		}
	}
}

// joinCopies makes the uses of v beyond its block see v or its copy in made, whichever ran.
func (g *Graph) joinCopies(v *ir.Value, made *ir.Block) {
	b := v.Block()
	var outside []*ir.Use
	for use := range v.Uses() {
		if use.Block() != b {
			outside = append(outside, use)
		}
	}
	if len(outside) == 0 && !v.HasDebugUsers() {
		return
	}
	g.updater.Reset(v.Type(), v.Name())
	g.updater.Define(b, v)
	g.updater.Define(made, g.cloner.Value(v))
	for _, use := range outside {
		g.updater.Rewrite(use)
	}
	g.updater.RewriteRecords(v)
	for _, phi := range g.updater.Inserted() {
		g.Visit(phi.Block())
	}
}
