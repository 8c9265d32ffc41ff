package rules

// The index leads from the kind of an instruction, the kinds of its first two operands and its predicate
// to the few rules that can match it. Each of those picks a set of bits, and the sets are intersected.

import (
	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A kind is an opcode or intrinsic that some rule mentions, any constant, or anything else.
type kind uint8

const (
	isOther kind = iota
	isConstant
	firstOperator
)

// An operator is the instruction that a kind stands for.
type operator struct {
	opcode    ir.Opcode
	intrinsic intrinsic.ID // if it is a call
}

var operators, kindOfOpcode, kindOfIntrinsic = lookUpOperators()

func lookUpOperators() (operators [numKinds]operator, byOpcode [private.NumOpcodes]kind, byIntrinsic []kind) {
	for op := ir.OpConstInt; int(op) < len(byOpcode); op++ {
		byOpcode[op] = isConstant
	}
	for k := firstOperator; k < numKinds; k++ {
		if op, ok := ir.ParseOpcode(operatorNames[k]); ok {
			operators[k], byOpcode[op] = operator{opcode: op}, k
			continue
		}
		id := intrinsic.Lookup(intrinsic.Prefix + operatorNames[k])
		byIntrinsic = dense.Extended(byIntrinsic, int(id)+1)
		operators[k], byIntrinsic[id] = operator{ir.OpCall, id}, k
	}
	return operators, byOpcode, byIntrinsic
}

func kindOf(v *ir.Value) kind {
	if v.Op() == ir.OpCall {
		return kindOfCall(ir.Call{Value: v})
	}
	return kindOfOpcode[v.Op()]
}

func kindOfCall(call ir.Call) kind {
	id := int(call.Intrinsic())
	if id >= len(kindOfIntrinsic) || kindOfIntrinsic[id] == isOther || call.HasBundles() || call.Has(ir.AttrStrictFP) || call.IsMustTail() {
		return isOther
	}
	return kindOfIntrinsic[id]
}

// An attempt is a rule in one order of its root's operands.
type attempt struct {
	rule *rule
	swap uint8
}

const groupSize = 64

// A group has a bit for each of groupSize attempts, which is set where that attempt may match.
type group struct {
	byFirst, bySecond [numKinds]uint64
	byPredicate       [ir.SLE + 1]uint64
}

// A root has the attempts on one kind of instruction, in order.
type root struct {
	attempts []attempt
	groups   []group
}

var index = func() (index [numKinds]root) {
	for i := range table {
		top := &table[i].pattern[0]
		index[top.kind].add(attempt{&table[i], 0})
		if top.tests&commutes != 0 {
			index[top.kind].add(attempt{&table[i], 1})
		}
	}
	return index
}()

func (r *root) add(a attempt) {
	if len(r.attempts)%groupSize == 0 {
		r.groups = append(r.groups, group{})
	}
	g, bit := &r.groups[len(r.groups)-1], uint64(1)<<(len(r.attempts)%groupSize)
	r.attempts = append(r.attempts, a)
	// mark sets the bit for one key, or for all.
	mark := func(sets []uint64, key int, only bool) {
		if only {
			sets = sets[key : key+1]
		}
		for i := range sets {
			sets[i] |= bit
		}
	}
	var kinds [2]kind
	for _, n := range a.rule.pattern[1:] {
		if n.of == 0 && n.at < 2 {
			kinds[n.at^a.swap] = n.kind
		}
	}
	mark(g.byFirst[:], int(kinds[0]), kinds[0] != 0)
	mark(g.bySecond[:], int(kinds[1]), kinds[1] != 0)
	top := a.rule.pattern[0]
	if a.swap != 0 {
		top.predicate = top.predicate.Swapped()
	}
	mark(g.byPredicate[:], int(top.predicate), top.tests&hasPredicate != 0)
}
