package gvn

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/memssa"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/expr"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// searchBudget bounds the accesses and edges that the search for one load's value passes.
const searchBudget = 200

// A search goes backward from a load to where its value is known.
type search struct {
	load    ir.Access
	loc     alias.Location
	budget  int
	origin  *ir.Block              // above which nothing can have accessed the object, or nil
	merge   *ir.Block              // the nearest block above the load with several predecessors
	address ir.BlockMap[*ir.Value] // for which each block has been scanned
	steps   []step
}

// A step is the scan of one block from its end.
type step struct {
	block  *ir.Block
	supply supply
}

func (n *numbering) load(load ir.Access, wasSettled bool) {
	repeats := n.accessed.Add(load.Pointer(), alias.SizeOf(load.Type()))
	if !load.IsUnordered() || load.Type().IsTokenLike() {
		return
	}
	if !load.HasUses() {
		local.Erase(load.Value)
		n.count("loads removed")
		return
	}
	var value *ir.Value
	if !wasSettled {
		value = n.valueOf(load, repeats)
	}
	if value == nil {
		n.loads.Add(expr.PointerHash(load.Pointer()), load.Value)
		return
	}
	if n.c.WantsRemarks() {
		n.c.Remark(pipeline.Passed, load.Value, "load of type %s eliminated", load.Type())
	}
	n.replace(load.Value, value, "loads removed")
}

// valueOf returns what a load is known to give, or nil. Unless it repeats an access that has been visited,
// only an allocation, a phi or a later iteration can supply it.
func (n *numbering) valueOf(load ir.Access, repeats bool) *ir.Value {
	s := &n.search
	object := alias.Object(load.Pointer())
	repeats = repeats || object.Op() == ir.OpAlloca || n.aa.AllocationOf(object).Kind != 0
	if s.origin = object.Block(); object.Op() == ir.OpPhi || isAddressStep(object) {
		s.origin = nil
	}
	if !repeats && object.Op() != ir.OpPhi && (s.origin == load.Block() || !n.aa.InCycle(load.Block())) {
		return nil
	}
	s.load, s.loc, s.budget = load, alias.LocationOf(load.Value), searchBudget
	found, blocked := n.scan(load.Block(), load.Value, s.loc)
	if found.value == nil && repeats && (!blocked || s.budget < 0 || load.Metadata(ir.MDInvariantLoad) != nil) {
		found = n.dominatingSupply()
	}
	switch {
	case found.value != nil:
		return found.valueFor(load.Value, load.Value)
	case blocked:
		return nil
	}
	return n.valueFromPreds()
}

// scan looks for the value at loc in a block, from before an instruction or from the end.
func (n *numbering) scan(b *ir.Block, before *ir.Value, loc alias.Location) (found supply, blocked bool) {
	s := &n.search
	for v := range n.graph().Backward(b, before) {
		if s.budget--; s.budget < 0 {
			return found, true
		}
		if found = n.supplyOf(v, s.load, loc); found.value != nil {
			return found, false
		}
		if v.Op() == ir.OpFence && v.Ordering() == ir.Release {
			continue // it holds back only what is before it
		}
		if n.aa.MayWrite(v, loc) || s.load.IsAtomic() && v.Ordering() > ir.Unordered {
			return found, true
		}
	}
	if object := alias.Object(loc.Ptr); object.Op() == ir.OpAlloca && object.Block() == b {
		return supply{value: ir.Undef(s.load.Type())}, false
	}
	return found, b.IsEntry() || b == s.origin
}

// dominatingSupply asks memory SSA for one access that gives the load its value on all paths.
func (n *numbering) dominatingSupply() supply {
	load, graph := n.search.load, n.graph()
	clobber := graph.Clobber(load.Value)
	for earlier := range n.loads.Matches(expr.PointerHash(load.Pointer())) {
		if v := *earlier; v.Block() != nil && n.dom.Dominates(v.Block(), load.Block()) && graph.Dominates(clobber, v) {
			if found := n.supplyOf(v, load, n.search.loc); found.value != nil {
				return found
			}
		}
	}
	if writer := graph.Instr(clobber); writer != nil {
		return n.supplyOf(writer, load, n.search.loc)
	}
	if clobber == memssa.LiveOnEntry && load.Metadata(ir.MDInvariantLoad) == nil && n.aa.Possible(n.search.loc) != ir.NoModRef &&
		alias.Object(load.Pointer()).Op() == ir.OpAlloca {
		return supply{value: ir.Undef(load.Type())}
	}
	return supply{}
}

// valueFromPreds returns the load's value if it is known on all edges into the merge above it, or can
// be loaded on the one where it is not.
func (n *numbering) valueFromPreds() *ir.Value {
	s := &n.search
	anticipated := true // the load follows whenever the merge is reached, unless a call stops it
	for s.merge = s.load.Block(); s.merge.SinglePred() != nil; {
		s.merge = s.merge.SinglePred()
		anticipated = anticipated && s.merge.NumSuccs() == 1
		s.budget--
		found, blocked := n.scan(s.merge, nil, s.loc)
		if found.value != nil {
			return found.valueFor(s.load.Value, s.load.Value)
		}
		if blocked || s.budget < 0 {
			return nil
		}
	}
	s.loc.Tags, s.steps = n.aa.Lasting(s.loc.Tags), s.steps[:0]
	s.address.Reset()
	var missing *ir.Block
	for pred := range s.merge.Preds() {
		if n.isKnownOn(pred) {
			continue
		}
		if missing != nil || !anticipated {
			return nil
		}
		missing = pred
	}
	if missing != nil && !n.canLoadOn(missing) {
		return nil
	}
	return n.joinSupplies(missing)
}

// isKnownOn reports whether the value is known on all paths to the edge from pred into the merge. If
// not, it leaves no steps behind.
func (n *numbering) isKnownOn(pred *ir.Block) bool {
	s := &n.search
	first := len(s.steps)
	ok := n.cross(s.loc.Ptr, s.merge, pred)
	for i := first; ok && i < len(s.steps); i++ {
		b, loc := s.steps[i].block, s.loc
		loc.Ptr = s.address.Get(b)
		if n.dead.Get(b) {
			continue
		}
		found, blocked := n.scan(b, nil, loc)
		if s.steps[i].supply = found; found.value != nil {
			continue
		}
		ok = !blocked && b != s.merge
		for above := range b.Preds() {
			if ok = ok && n.cross(loc.Ptr, b, above); !ok {
				break
			}
		}
	}
	if !ok {
		for _, undone := range s.steps[first:] {
			s.address.Delete(undone.block)
		}
		s.steps = s.steps[:first]
	}
	return ok
}

// cross takes the search for an address from b up into pred. A block can serve only one address.
func (n *numbering) cross(ptr *ir.Value, b, pred *ir.Block) bool {
	s := &n.search
	if s.budget--; !n.dom.IsReachable(pred) {
		return s.budget >= 0
	}
	if ptr = n.translate(ptr, b, pred, maxAddressDepth); ptr == nil || s.budget < 0 {
		return false
	}
	if earlier, ok := s.address.Lookup(pred); ok {
		return earlier == ptr
	}
	s.address.Set(pred, ptr)
	s.steps = append(s.steps, step{block: pred})
	return true
}

// canLoadOn reports whether the load may be copied to the edge from pred into the merge, and gains by it.
func (n *numbering) canLoadOn(pred *ir.Block) bool {
	s, f := &n.search, pred.Function()
	_, scanned := s.address.Lookup(pred)
	splitsBackEdge := pred.NumSuccs() > 1 && n.dom.Dominates(s.merge, pred)
	supplied := slices.ContainsFunc(s.steps, func(s step) bool { return s.supply.value != nil })
	if !supplied || scanned || !loadPRE.Get(n.c) || splitsBackEdge && !splitBack.Get(n.c) || !canInsertOn(pred, s.merge) ||
		f.Has(ir.AttrSanitizeAddress) || f.Has(ir.AttrSanitizeHWAddress) || !n.canRebuild(s.loc.Ptr, s.merge, maxAddressDepth) {
		return false
	}
	if !n.mayStopBeforeLoad() {
		return true
	}
	ptr := n.translate(s.loc.Ptr, s.merge, pred, maxAddressDepth)
	size, exact := s.loc.Size.Exact()
	return ptr != nil && exact && (values.Query{}).IsDereferenceable(ptr, uint64(size), s.load.Align())
}

func (n *numbering) mayStopBeforeLoad() bool {
	budget := searchBudget
	for b := n.search.load.Block(); b != n.search.merge && !n.mayStop; {
		b = b.SinglePred()
		for v := range b.Instrs() {
			if budget--; budget < 0 || !v.AlwaysContinues() {
				return true
			}
		}
	}
	return n.mayStop
}

// joinSupplies builds the phis that bring the supplies to the load, with a new one for missing if it is not nil.
func (n *numbering) joinSupplies(missing *ir.Block) *ir.Value {
	s := &n.search
	load := s.load.Value
	var made *ir.Value
	if missing != nil {
		made = n.loadOn(missing)
	}
	n.updater.Reset(load.Type(), load.Name())
	if made != nil {
		n.updater.Define(made.Block(), made)
	}
	for _, step := range s.steps {
		if n.dead.Get(step.block) {
			n.updater.Define(step.block, ir.Poison(load.Type()))
		} else if step.supply.value != nil {
			n.updater.Define(step.block, n.valueAtEnd(step))
		}
	}
	value := n.updater.ValueAtStart(s.merge)
	n.again = n.again || made != nil || len(n.updater.Inserted()) > 0
	if value.Op() == ir.OpPhi && value.Block() == s.merge {
		return cmp.Or(simplify.Instruction(n.c.Cache, value), value)
	}
	return value
}

// loadOn returns a load of the value that runs on the edge from pred into the merge.
func (n *numbering) loadOn(pred *ir.Block) *ir.Value {
	s := &n.search
	speculated := n.mayStopBeforeLoad()
	made := n.siblingLoad(pred)
	if made != nil {
		made.InsertBefore(pred.Terminator())
		local.Merge(made, s.load.Value, local.Moves)
	} else {
		pred = n.blockOn(pred, s.merge)
		made = copyTo(pred, s.load.Value, n.rebuild(s.loc.Ptr, s.merge, pred))
	}
	made.KeepMetadata(ir.MDTBAA, ir.MDInvariantLoad, ir.MDRange, ir.MDNonNull, ir.MDNoUndef, ir.MDAlign)
	if speculated {
		made.DropUndefinedBehavior()
	}
	n.graph().Place(made)
	n.count("loads moved to a predecessor")
	return made
}

// siblingLoad returns a load of the same address that the other way out of pred begins with, or nil.
// Hoisted into pred it serves both ways, and the edge need not be split.
func (n *numbering) siblingLoad(pred *ir.Block) *ir.Value {
	s, branch := &n.search, pred.Terminator()
	if branch.Op() != ir.OpCondBr {
		return nil
	}
	sibling := branch.Succ(0)
	if sibling == s.merge {
		sibling = branch.Succ(1)
	}
	ptr := n.translate(s.loc.Ptr, s.merge, pred, maxAddressDepth)
	if ptr == nil || sibling.SinglePred() != pred || !n.dom.InstrDominates(ptr, branch) {
		return nil
	}
	for v, budget := sibling.First(), searchBudget; budget > 0 && !v.IsTerminator(); v, budget = v.Next(), budget-1 {
		switch {
		case v != s.load.Value && v.SameOperation(s.load.Value, ir.AnyAlign) && v.Operand(0) == ptr:
			return v
		case !v.AlwaysContinues() || v.MayWrite():
			return nil
		}
	}
	return nil
}

func (n *numbering) valueAtEnd(s step) *ir.Value {
	return s.supply.valueFor(n.search.load.Value, s.block.Terminator())
}
