package values

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/knownbits"
)

// A Memo keeps the known bits, ranges and conditions of values from one question to the next. A pass that
// asks about every instruction in order then does constant work for each. The zero Memo is empty.
type Memo struct {
	index      ir.ValueMap[int32] // into entries, from 1
	entries    []memoEntry
	conditions []condition
	// particular counts the steps whose outcome may differ between two queries in one block. An answer
	// that took such a step is not kept.
	particular int
}

// A memoEntry has what is known of one value all through one block.
type memoEntry struct {
	block *ir.Block
	bits  knownbits.Bits
	span  constrange.Range
	// The instructions that the searches could still follow, plus one; 0 where there is no answer.
	bitsReach, spanReach int8

	hasConditions bool
	first, end    int32 // in Memo.conditions
}

// A condition is a boolean with its truth.
type condition struct {
	value *ir.Value
	truth bool
}

// Forget empties the memo. It must be called after any change to the function other than a new
// instruction.
func (m *Memo) Forget() {
	m.index.Reset()
	m.entries, m.conditions = m.entries[:0], m.conditions[:0]
}

// Using returns q with a memo. All queries that share one must have the same cache.
func (q Query) Using(m *Memo) Query {
	q.memo = m
	return q
}

// entry returns v's entry for q's block, or nil if q keeps none. It is valid until the next call.
func (q Query) entry(v *ir.Value) *memoEntry {
	m := q.memo
	if m == nil || q.at == nil || v.ID() == 0 {
		return nil
	}
	i := m.index.At(v)
	if *i == 0 {
		m.entries = append(m.entries, memoEntry{})
		*i = int32(len(m.entries))
	}
	e := &m.entries[*i-1]
	if e.block != q.at.Block() {
		e.block, e.bitsReach, e.spanReach, e.hasConditions = q.at.Block(), 0, 0, false
	}
	return e
}

func (q Query) reach() int8 { return max(maxDepth-q.depth, 0) + 1 }

// noteParticular says that the answer at hand may depend on the place within the block, or on a pick of undef.
func (q Query) noteParticular() {
	if q.memo != nil {
		q.memo.particular++
	}
}

// KnownBits returns what is known of the bits of an integer or pointer.
func (q Query) KnownBits(v *ir.Value) knownbits.Bits {
	if v.IsConstant() {
		return constantBits(v)
	}
	e := q.entry(v)
	if e == nil {
		return q.findBits(v)
	} else if e.bitsReach >= q.reach() {
		return e.bits
	}
	before := q.memo.particular
	k := q.findBits(v)
	if q.memo.particular == before {
		e = q.entry(v)
		e.bits, e.bitsReach = k, q.reach()
	}
	return k
}

// Range returns the values that an integer can have, as far as its operations and the conditions on it
// tell. [Query.TightRange] also consults its known bits.
func (q Query) Range(v *ir.Value) constrange.Range {
	if v.IsConstant() {
		return ConstantRange(v)
	}
	e := q.entry(v)
	if e == nil {
		return q.findRange(v)
	} else if e.spanReach >= q.reach() {
		return e.span
	}
	before := q.memo.particular
	r := q.findRange(v)
	if q.memo.particular == before {
		e = q.entry(v)
		e.span, e.spanReach = r, q.reach()
	}
	return r
}

// eachCondition calls visit with the booleans that are computed from v in a step or two and whose truth
// is known at q's place.
func (q Query) eachCondition(v *ir.Value, visit func(cond *ir.Value, truth bool)) {
	if q.at == nil || q.isShallow || !v.HasUses() {
		return
	}
	m, e := q.memo, q.entry(v)
	if e == nil {
		q.findConditions(v, visit)
		return
	}
	if !e.hasConditions {
		before := m.particular
		e.first = int32(len(m.conditions))
		q.findConditions(v, func(cond *ir.Value, truth bool) { m.conditions = append(m.conditions, condition{cond, truth}) })
		e.end, e.hasConditions = int32(len(m.conditions)), m.particular == before
	}
	for _, known := range m.conditions[e.first:e.end] {
		visit(known.value, known.truth)
	}
}
