package looprotate

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/passes/internal/scopes"
)

// rotate copies the first run of l's header into the preheader, which becomes the guard. The header
// then follows the latch, and its successor heads the loop.
func (r *rotator) rotate(l *cfg.Loop) {
	guard, header, latch := l.Preheader(), l.Header(), l.Latch()
	body, exit := targets(l)
	looputil.SetID(l, nil)
	local.FoldSingleEntryPhis(body)
	moveScopes(l, guard, body)
	r.copyHeader(l, guard)
	for v := range header.Backward() {
		r.mergeCopies(v, guard, body)
	}
	mayExit := r.branchFromGuard(guard, header, body, exit)

	r.dominated = r.AppendDominated(r.dominated[:0], l, header)
	r.Dom.SetIDom(body, guard)
	r.Dom.SetIDom(header, latch)
	r.RaiseDominators(r.dominated)
	l.SetHeader(body)

	if mayExit {
		r.SplitPreds(body, []*ir.Block{guard}, ".lr.ph")
		r.DedicateExits(l)
	}
	if !local.MergeIntoPredecessor(header, &r.Editor.Editor) {
		local.FoldSingleEntryPhis(header)
		header.MoveAfter(latch)
	}
}

// copyHeader puts what the header computes on entry at the end of guard, and leaves the map of values
// in r.cloner. What is the same in every iteration is moved instead.
func (r *rotator) copyHeader(l *cfg.Loop, guard *ir.Block) {
	f, end := guard.Function(), guard.Terminator()
	canMove := !f.Has(ir.AttrPresplitCoroutine) // which may resume on another thread
	r.cloner.Reset()
	r.moved = r.moved[:0]
	for v := range l.Header().Instrs() {
		if phi, ok := v.AsPhi(); ok {
			r.cloner.Map(v, phi.ValueFor(guard))
			continue
		}
		r.cloner.Records(end, v)
		if v.IsTerminator() {
			break
		}
		made := r.cloner.Instr(f, v)
		made.InsertBefore(end)
		made.TakeRecords(end)
		if canMove && v.Op() != ir.OpAlloca && v.Access() == ir.NoModRef && l.HasInvariantOperands(v) {
			v.ReplaceAllUsesWith(made)
			r.moved = append(r.moved, v)
		} else if simpler := simplify.Instruction(r.c.Cache, made); simpler != nil && r.CanReplace(made, simpler) {
			r.cloner.Map(v, simpler)
			if made.IsSafeToRemove() {
				made.Erase()
			}
		}
	}
	for _, v := range r.moved { // only now, or their debug records would pass on and be copied again
		v.Erase()
	}
}

// mergeCopies makes the rest of the loop take a value of the header, or its copy, through a phi. The
// loop is closed, so every use outside the header is dominated by body, and one phi is enough.
func (r *rotator) mergeCopies(v *ir.Value, guard, body *ir.Block) {
	header := v.Block()
	r.uses = r.uses[:0]
	for use := range v.Uses() {
		if use.Block() != header {
			r.uses = append(r.uses, use)
		}
	}
	var merged ir.Phi
	if len(r.uses) > 0 {
		merged = body.NewPhi(v.Type(), 2)
		merged.SetName(v.Name())
		merged.AddIncoming(r.cloner.Value(v), guard)
		merged.AddIncoming(v, header)
	}
	for _, use := range r.uses {
		use.Set(merged.Value)
	}
	for _, record := range v.DebugUsers() {
		switch b := record.Block(); {
		case b == header:
		case merged.Value != nil && r.Dom.Dominates(body, b):
			record.ReplaceValue(v, merged.Value)
		default:
			record.ReplaceValue(v, ir.Poison(v.Type()))
		}
	}
}

// branchFromGuard ends guard as the header ends, and reports whether it may go to exit.
func (r *rotator) branchFromGuard(guard, header, body, exit *ir.Block) (mayExit bool) {
	old := guard.Terminator()
	branch := r.cloner.Instr(guard.Function(), header.Terminator())
	branch.InsertBefore(old)
	branch.TakeRecords(old)
	branch.SetMetadata(ir.MDLoop, nil)
	old.Erase()
	header.RemovePhiEntry(guard)
	for phi := range exit.Phis() {
		phi.AddIncoming(r.cloner.Value(phi.ValueFor(header)), guard)
	}
	if local.KnownSuccessor(branch) != body {
		return true
	}
	local.ReplaceWithBranch(branch, body)
	return false
}

// moveScopes moves the header's declarations of noalias scopes to body. The header is about to share
// an iteration with the body before it, so it must no longer speak of those scopes. Nor may the code after
// the loop: it keeps them, declared in guard, and the loop gets new ones.
func moveScopes(l *cfg.Loop, guard, body *ir.Block) {
	header := l.Header()
	var declared []*ir.Metadata
	for v := range header.Instrs() {
		if list := scopes.Declared(v); list != nil {
			declared = append(declared, list.Operands()...)
			v.Clone().InsertBefore(guard.Terminator())
			v.InsertBefore(body.FirstInsertionPoint())
		}
	}
	if declared == nil {
		return
	}
	isDeclared := func(scope *ir.Metadata) bool { return slices.Contains(declared, scope) }
	for v := range header.Instrs() {
		for _, kind := range [...]ir.MDKind{ir.MDAliasScope, ir.MDNoAlias} {
			if list := v.Metadata(kind); list != nil && slices.ContainsFunc(list.Operands(), isDeclared) {
				v.SetMetadata(kind, nil)
			}
		}
	}
	renamer := scopes.Renamer{Only: isDeclared}
	for _, b := range l.Blocks() {
		for v := range b.Instrs() {
			renamer.Apply(v)
		}
	}
}
