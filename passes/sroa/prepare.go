package sroa

import (
	"slices"
	"strconv"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
)

// prepare rewrites the uses that hide slices: it splits loads and stores of aggregates, folds phis and
// selects of one pointer, moves constant offsets into the arms of the others, and makes a select of
// pointers of an index that is one of two constants.
func (s *splitter) prepare() (changed bool) {
	for _, v := range s.unprepared {
		if v.Block() == nil {
			continue
		}
		switch v.Op() {
		case ir.OpLoad, ir.OpStore:
			s.splitAggregate(ir.Access{Value: v})
		case ir.OpGEP:
			if i := chosenIndex(v); i > 0 {
				s.unfoldIndex(v, i)
			} else if canUnfold(v) {
				s.unfold(ir.GEP{Value: v})
			} else {
				continue
			}
		default:
			if only := soleChoice(v); only != nil {
				v.ReplaceAllUsesWith(only)
			} else if v.HasUses() {
				continue
			}
		}
		s.eraser.Erase(v)
		changed = true
	}
	return changed
}

// maxLeaves bounds the scalars of an aggregate that is split, and so how deep that recurses.
const maxLeaves = 1024

// countLeaves counts the members of t at all levels, and stops soon after maxLeaves.
func countLeaves(t *ir.Type) uint64 {
	count := uint64(1)
	switch {
	case t.Depth() > 64:
		return maxLeaves + 1
	case t.IsArray():
		count += min(t.Len(), maxLeaves) * countLeaves(t.Elem())
	case t.IsStruct():
		for _, field := range t.Fields() {
			if count += countLeaves(field); count > maxLeaves {
				break
			}
		}
	}
	return min(count, maxLeaves+1)
}

// forEachLeaf calls visit with the type, offset and indices of each scalar or vector in t.
func forEachLeaf(t *ir.Type, offset int64, path []uint32, visit func(*ir.Type, int64, []uint32)) {
	switch {
	case t.IsArray():
		for i := range t.Len() {
			forEachLeaf(t.Elem(), offset+int64(i*t.Elem().Size()), append(path, uint32(i)), visit)
		}
	case t.IsStruct():
		for i, field := range t.Fields() {
			forEachLeaf(field, offset+int64(t.Offset(uint64(i))), append(path, uint32(i)), visit)
		}
	default:
		visit(t, offset, path)
	}
}

func (s *splitter) splitAggregate(access ir.Access) {
	b := &s.builder
	b.MoveBefore(access.Value)
	whole := access.Stored()
	if whole == nil {
		whole = ir.Poison(access.Type())
	}
	forEachLeaf(access.AccessedType(), 0, nil, func(t *ir.Type, offset int64, path []uint32) {
		var part *ir.Value
		if address := s.advance(access.Pointer(), offset); access.Op() == ir.OpLoad {
			part = b.Load(t, address)
			whole = b.InsertValue(whole, part, slices.Clone(path)...).SetName(memberName(access.Value, path, ".insert"))
		} else {
			part = b.Store(s.member(whole, path), address)
		}
		part.SetAlign(access.Align().AtOffset(offset)).CopyMetadata(access.Value, ir.MDAliasScope, ir.MDNoAlias, ir.MDAccessGroup)
	})
	if access.Op() == ir.OpLoad {
		access.ReplaceAllUsesWith(whole)
	}
}

func (s *splitter) member(aggregate *ir.Value, path []uint32) *ir.Value {
	if aggregate.IsConstant() {
		if folded := fold.ExtractValue(aggregate, path...); folded != nil {
			return folded
		}
	}
	return s.builder.ExtractValue(aggregate, slices.Clone(path)...).SetName(memberName(aggregate, path, ".extract"))
}

func memberName(whole *ir.Value, path []uint32, suffix string) string {
	name := whole.Name() + ".fca"
	for _, index := range path {
		name += "." + strconv.Itoa(int(index))
	}
	return name + suffix
}

// soleChoice returns the pointer that a phi or select always gives, or nil.
func soleChoice(choice *ir.Value) *ir.Value {
	if phi, ok := choice.AsPhi(); ok {
		return phi.CommonValue()
	}
	only := choice.Operand(2)
	switch condition := choice.Operand(0); {
	case condition.IsOne():
		only = choice.Operand(1)
	case !condition.IsZero() && choice.Operand(1) != only:
		return nil
	}
	if only == choice {
		return nil
	}
	return only
}

// canUnfold reports whether v adds a constant offset to a select, or to a phi of pointers that are
// available in the entry block.
func canUnfold(v *ir.Value) bool {
	if v.Op() != ir.OpGEP || !v.Type().IsPointer() {
		return false
	}
	if _, ok := (ir.GEP{Value: v}).ConstOffset(); !ok {
		return false
	}
	choice := v.Operand(0)
	if choice.Op() != ir.OpPhi {
		return choice.Op() == ir.OpSelect
	}
	for _, incoming := range choice.Operands() {
		if incoming.IsInstruction() && (incoming.Op() != ir.OpAlloca || !incoming.Block().IsEntry()) {
			return false
		}
	}
	return true
}

// unfold replaces the uses of an offset from a choice of pointers by a choice of offset pointers.
func (s *splitter) unfold(gep ir.GEP) {
	choice := gep.Pointer()
	made := choice.Clone()
	if choice.Op() == ir.OpSelect {
		made.InsertBefore(gep.Value)
	} else {
		made.InsertBefore(choice)
	}
	moved := map[*ir.Value]*ir.Value{} // the entries of a phi for one block must be equal
	for i, arm := range made.Operands() {
		if made.Op() == ir.OpSelect && i == 0 {
			continue
		}
		if moved[arm] == nil {
			moved[arm] = gep.Clone()
			moved[arm].SetOperand(0, arm)
			if made.Op() == ir.OpSelect {
				moved[arm].InsertBefore(made)
			} else {
				placeInEntry(moved[arm], made.Function())
			}
		}
		made.SetOperand(i, moved[arm])
		s.revisit(arm)
	}
	gep.ReplaceAllUsesWith(made)
}

// choiceOfConstants returns the condition by which an integer is one of two constants, or nil, and those.
func choiceOfConstants(v *ir.Value) (condition *ir.Value, arms [2]*ir.Value) {
	switch {
	case v.Op() == ir.OpSelect && v.Operand(1).Op() == ir.OpConstInt && v.Operand(2).Op() == ir.OpConstInt:
		return v.Operand(0), [...]*ir.Value{v.Operand(1), v.Operand(2)}
	case v.Op() == ir.OpZExt && v.Operand(0).Type().IsBool():
		return v.Operand(0), [...]*ir.Value{ir.ConstInt(v.Type(), 1), ir.Zero(v.Type())}
	}
	return nil, arms
}

// chosenIndex returns which operand of a getelementptr is a choice of two constants, if the other
// indices are constants, and otherwise 0.
func chosenIndex(gep *ir.Value) (at int) {
	for i := 1; i < gep.NumOperands(); i++ {
		if gep.Operand(i).Op() == ir.OpConstInt {
			continue
		}
		if condition, _ := choiceOfConstants(gep.Operand(i)); condition == nil || at > 0 {
			return 0
		}
		at = i
	}
	return at
}

// unfoldIndex replaces the uses of an address with a chosen index by a select of two addresses.
func (s *splitter) unfoldIndex(gep *ir.Value, i int) {
	condition, arms := choiceOfConstants(gep.Operand(i))
	s.builder.MoveBefore(gep)
	for side, index := range arms {
		arms[side] = s.builder.Insert(gep.Clone())
		arms[side].SetOperand(i, index)
	}
	chosen := s.builder.Select(condition, arms[0], arms[1])
	chosen.CopyMetadata(gep.Operand(i), ir.MDProf, ir.MDUnpredictable)
	chosen.TakeName(gep)
	gep.ReplaceAllUsesWith(chosen)
}

func placeInEntry(gep *ir.Value, f *ir.Function) {
	gep.SetLoc(nil)
	gep.InsertBefore(f.Entry().Terminator())
}

// revisit queues the alloca that a pointer is into, whose accesses have changed.
func (s *splitter) revisit(pointer *ir.Value) {
	base, _ := pointer.StripCasts().StripOffsets(0)
	if base = base.StripCasts(); base.Op() == ir.OpAlloca && base.Block().IsEntry() {
		s.work.Push(base)
	}
}
