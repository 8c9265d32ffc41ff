package rules

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
)

// A rule is the shape of its pattern, as data, and code for the rest.
type rule struct {
	name    string
	pattern []node // parents first
	// finish tests the condition on what the nodes have matched. It returns the result, or nil.
	finish func(m *Matcher) *ir.Value
}

// A node says what one value of a pattern must be.
type node struct {
	of, at    uint8 // it is operand number at of node number of
	kind      kind  // or 0 for any
	same      uint8 // the earlier node that it must equal, or 0
	tests     test
	flags     ir.Flags     // that it must have
	predicate ir.Predicate // with hasPredicate
}

// A test is a set of things asked of a node.
type test uint16

const (
	commutes     test = 1 << iota // both orders of its first two operands are tried
	oneUse                        // it has no other use
	hasPredicate                  // it is a comparison with the node's predicate
	integer                       // it is an integer constant or a splat
	gapless                       // a splat may have no poison lanes
	plain                         // it is a constant without expressions or undef
	zero                          // it is 0 or null
	one                           // it is 1
	allOnes                       // it is -1

	// These are about its scalar type.
	ofAddresses
	ofIntegers
	ofBools
	ofFloats

	constantTests = integer | plain | zero | one | allOnes
	typeTests     = ofAddresses | ofIntegers | ofBools | ofFloats
)

// try applies a rule to v, which is of the kind of its root, in one order of v's operands.
func (m *Matcher) try(r *rule, v *ir.Value, swap uint8) *ir.Value {
	m.values[0] = v
	if root := &r.pattern[0]; !m.accepts(root, 0, v) || !m.orient(root, 0, swap) {
		return nil
	}
	return m.matchFrom(r, 1)
}

// matchFrom matches the nodes from i on, and finishes the rule. It recurses where operands commute, so
// that a later mismatch goes on to their other order.
func (m *Matcher) matchFrom(r *rule, i int) *ir.Value {
	for ; i < len(r.pattern); i++ {
		n := &r.pattern[i]
		at := n.at
		if at < 2 {
			at ^= m.swaps[n.of]
		}
		v := m.values[n.of].Operand(int(at))
		if n.kind != 0 && kindOf(v) != n.kind || n.same != 0 && v != m.values[n.same] || !m.accepts(n, i, v) {
			return nil
		}
		m.values[i] = v
		swap := uint8(0)
		if n.tests&commutes != 0 {
			if m.orient(n, i, 0) {
				if result := m.matchFrom(r, i+1); result != nil {
					return result
				}
			}
			swap = 1
		}
		if !m.orient(n, i, swap) {
			return nil
		}
	}
	return r.finish(m)
}

// orient picks an order for the operands of node i, and reports whether its predicate then fits.
func (m *Matcher) orient(n *node, i int, swap uint8) bool {
	m.swaps[i] = swap
	if n.kind != isIcmp && n.kind != isFcmp {
		return true
	}
	if m.predicates[i] = m.values[i].Predicate(); swap != 0 {
		m.predicates[i] = m.predicates[i].Swapped()
	}
	return n.tests&hasPredicate == 0 || m.predicates[i] == n.predicate
}

func (m *Matcher) accepts(n *node, i int, v *ir.Value) bool {
	return v.HasFlags(n.flags) && (n.tests&oneUse == 0 || v.HasOneUse()) &&
		(n.tests&constantTests == 0 || m.acceptsConstant(n.tests, i, v)) &&
		(n.tests&typeTests == 0 || acceptsType(n.tests, v.Type().Scalar()))
}

func (m *Matcher) acceptsConstant(tests test, i int, v *ir.Value) (ok bool) {
	if tests&plain != 0 {
		return v.IsPlainConstant() && !v.ContainsUndef()
	}
	if tests&gapless != 0 {
		v = v.Lane()
	} else {
		v = laneOf(v)
	}
	switch {
	case tests&zero != 0:
		return v.IsZero()
	case tests&one != 0:
		return v.IsOne()
	case tests&allOnes != 0:
		return v.IsAllOnes()
	}
	m.ints[i], ok = v.Int()
	return ok
}

func acceptsType(tests test, t *ir.Type) bool {
	switch {
	case tests&ofAddresses != 0:
		return t.IsInt() || t.IsPointer()
	case tests&ofIntegers != 0:
		return t.IsInt()
	case tests&ofBools != 0:
		return t.IsBool()
	}
	return t.IsFloat() && t.Format() != apfloat.DoubleDouble // of which the proofs say nothing
}
