package jumpthreading

// Rewrites that gain nothing themselves, but show on which edges a condition is known.

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/reroute"
	"github.com/ir-opt/iropt/passes/internal/scopes"
)

// maxLoadPreds bounds the predecessors that are searched for the value of a load.
const maxLoadPreds = 64

// testedValue returns what a terminator's condition compares with a constant, or else the condition.
func testedValue(term *ir.Value) *ir.Value {
	v := term.Operand(0)
	if v.Op() == ir.OpFreeze {
		v = v.Operand(0)
	}
	if v.Op().IsCompare() && v.Operand(1).IsConstant() {
		return v.Operand(0)
	}
	return v
}

// branchLike makes a branch on the condition of a select, which may be undef or poison where a branch's may not.
func branchLike(at *ir.Builder, choice *ir.Value, ifTrue, ifFalse *ir.Block) *ir.Value {
	cond := choice.Operand(0)
	if !values.At(nil, choice).NeverUndefOrPoison(cond) {
		cond = at.Freeze(cond).SetName("cond.fr")
	}
	br := at.CondBr(cond, ifTrue, ifFalse)
	br.CopyMetadata(choice, ir.MDProf, ir.MDUnpredictable)
	return br
}

// unfold replaces the jump that ends a block by a branch on a select's condition, whose true edge passes
// through a new block. The phi in the jump's target then gets the select's arms.
func (t *threader) unfold(choice *ir.Value, from *ir.Block, phi ir.Phi) {
	jump, to := from.Last(), phi.Block()
	arm := t.f.NewUnplacedBlock("select.unfold")
	arm.MoveBefore(to)
	ir.AtEnd(arm).Br(to).SetLoc(jump.Loc())
	reroute.InheritLoop(arm.Last(), jump)
	to.CopyPhiEntry(arm, from)
	t.SetTerminator(jump, branchLike(ir.Before(jump), choice, arm, to), nil)
	t.SetIncoming(phi, arm, choice.Operand(1))
	t.SetIncoming(phi, from, choice.Operand(2))
	t.EraseIfDead(choice)
	t.c.Count("selects unfolded", 1)
}

// unfoldIncomingSelect unfolds a select that enters the phi which a terminator tests, if an arm decides it.
func (t *threader) unfoldIncomingSelect(term *ir.Value) bool {
	b, cond := term.Block(), term.Operand(0)
	phi, ok := testedValue(term).AsPhi()
	if !ok || phi.Block() != b || cond.Op() != ir.OpICmp && (term.Op() != ir.OpSwitch || cond != phi.Value) {
		return false
	}
	for choice, pred := range phi.Incoming() {
		if choice.Op() != ir.OpSelect || choice.Block() != pred || !choice.HasOneUse() || pred.Last().Op() != ir.OpBr {
			continue
		}
		outcome := func(arm *ir.Value) *ir.Value {
			if cond.Op() != ir.OpICmp {
				return onlyConstant(arm)
			}
			if truth, known := t.ranges.CompareOnEdge(cond.Predicate(), arm, cond.Operand(1), pred, b); known {
				return t.f.Module().Bool(truth)
			}
			return nil
		}
		if outcome(choice.Operand(1)) != outcome(choice.Operand(2)) {
			t.unfold(choice, pred, phi)
			return true
		}
	}
	return false
}

// unfoldSelectOnPhi turns into a branch a select whose condition some predecessor of its block decides.
func (t *threader) unfoldSelectOnPhi(b *ir.Block) bool {
	for phi := range b.Phis() {
		choice := selectOn(phi)
		if choice == nil || !slices.ContainsFunc(phi.AppendOperands(nil), func(v *ir.Value) bool { return v.Op() == ir.OpConstInt }) {
			continue
		}
		if t.IsHeader(b) || t.f.Has(ir.AttrSanitizeMemory) || !choice.CanBeVariable(1) {
			return false
		}
		merged := b.SplitBefore(choice.Next(), "").NewPhi(choice.Type(), 2)
		merged.SetFlags(choice.Flags()).TakeName(choice)
		merged.SetLoc(choice.Loc())
		choice.ReplaceAllUsesWith(merged.Value)
		merged.AddIncoming(choice, b)
		t.unfold(choice, b, merged)
		t.ranges.ForgetBlock(b)
		t.Changed(merged.Block())
		return true
	}
	return false
}

// selectOn returns a select in a phi's block that tests it and is no logical and or or, or nil.
func selectOn(phi ir.Phi) *ir.Value {
	if !phi.Type().IsInt() {
		return nil
	}
	for user := range phi.Users() {
		cond := phi.Value
		if user.Op() == ir.OpICmp && user.HasOneUse() && user.Block() == phi.Block() && user.Operand(1).Op() == ir.OpConstInt {
			cond, user = user, user.SoleUser()
		}
		if user.Op() != ir.OpSelect || user.Block() != phi.Block() || user.Operand(0) != cond {
			continue
		}
		and, _ := match.LogicalAnd(user)
		if or, _ := match.LogicalOr(user); and == nil && or == nil {
			return user
		}
	}
	return nil
}

// mergeLoad replaces a load that a terminator tests by a phi, if some predecessors have its value. The
// others share one new load.
func (t *threader) mergeLoad(term *ir.Value) bool {
	load, ok := testedValue(term).AsLoad()
	if !ok {
		return false
	}
	b, pointer := load.Block(), load.Pointer()
	if !b.Label().HasAtLeastUses(2) || b.Label().HasAtLeastUses(maxLoadPreds) || b.Pad() != nil ||
		pointer.Block() == b && pointer.Op() != ir.OpPhi {
		return false
	}
	aa := alias.InAnyOrder(t.c.Cache)
	found := aa.Available(load, pointer, load.Prev(), alias.DefaultScan+phisIn(b))
	if found.Value != nil && found.Value.Type() == load.Type() {
		t.standIn(found, load)
		t.Replace(load.Value, found.Value)
		return t.did("loads replaced")
	}
	if !found.Transparent {
		return false
	}
	// A scope that begins in b does not hold above it, where its name may stand for an earlier iteration's.
	tags := alias.TagsOf(load.Value)
	if followsScopeDeclaration(load.Value) {
		load.SetMetadata(ir.MDAliasScope, nil)
		load.SetMetadata(ir.MDNoAlias, nil)
	}
	if t.loadFromPreds(aa, load) {
		return t.did("loads replaced")
	}
	load.SetMetadata(ir.MDAliasScope, tags.Scope)
	load.SetMetadata(ir.MDNoAlias, tags.NoAlias)
	return false
}

func followsScopeDeclaration(v *ir.Value) bool {
	for v != nil && scopes.Declared(v) == nil {
		v = v.Prev()
	}
	return v != nil
}

// loadFromPreds is mergeLoad for a load whose memory nothing before it in its block writes.
func (t *threader) loadFromPreds(aa alias.Oracle, load ir.Access) bool {
	b, pointer := load.Block(), load.Pointer()
	var missing []*ir.Block
	t.preds = t.DistinctPreds(t.preds[:0], b)
	known := make([]alias.Availability, len(t.preds))
	for i, pred := range t.preds {
		if known[i] = availableAtEnd(aa, load, t.OnEdge(pointer, pred, b), pred); known[i].Value == nil {
			missing = append(missing, pred)
		}
	}
	if len(missing) == len(t.preds) || len(missing) > 0 && !canLoadEarly(load, missing) {
		return false
	}
	reload := t.reload(load, missing)
	phi := b.NewPhi(load.Type(), len(t.preds))
	for pred := range b.Preds() {
		if i := slices.Index(t.preds, pred); i >= 0 && known[i].Value != nil {
			t.standIn(known[i], load)
			phi.AddIncoming(known[i].Value, pred)
		} else {
			phi.AddIncoming(reload, pred)
		}
	}
	phi.TakeName(load.Value)
	phi.SetLoc(load.Loc())
	t.Replace(load.Value, phi.Value)
	return true
}

func phisIn(b *ir.Block) (n int) {
	for range b.Phis() {
		n++
	}
	return n
}

// standIn lets an earlier load promise no more than the one that it replaces.
func (t *threader) standIn(found alias.Availability, load ir.Access) {
	if found.FromLoad && !found.Value.SameAttachments(load.Value) {
		local.MergeMetadata(found.Value, load.Value, local.Stays)
		t.ranges.Clear()
	}
}

// availableAtEnd searches the end of a block, and of those that alone lead to it, for what a load would
// read from a pointer.
func availableAtEnd(aa alias.Oracle, load ir.Access, pointer *ir.Value, b *ir.Block) alias.Availability {
	for budget := alias.DefaultScan; b != nil && b != load.Block(); b = b.SinglePred() {
		found := aa.Available(load, pointer, b.Last(), budget)
		if found.Value != nil && found.Value.Type() == load.Type() {
			return found
		}
		if budget = found.Budget; !found.Transparent || pointer.Block() == b {
			break
		}
	}
	return alias.Availability{}
}

// canLoadEarly reports whether a load can be put on the edges from some predecessors of its block.
func canLoadEarly(load ir.Access, preds []*ir.Block) bool {
	for v := load.Prev(); v != nil; v = v.Prev() {
		if !v.AlwaysContinues() {
			return false
		}
	}
	return cfg.CanSplitPreds(load.Block(), preds)
}

// reload returns a copy of a load on the edges from preds, or nil if there are none.
func (t *threader) reload(load ir.Access, preds []*ir.Block) *ir.Value {
	if len(preds) == 0 {
		return nil
	}
	b, pred := load.Block(), preds[0]
	if len(preds) > 1 || pred.Last().Op() != ir.OpBr {
		pred = t.SplitPreds(b, preds, ".pre")
	}
	made := load.Clone()
	made.SetOperand(0, t.OnEdge(load.Pointer(), pred, b))
	made.InsertBefore(pred.Last())
	return made
}
