// Package alias tells whether two pieces of memory overlap, and what an instruction does to one.
//
//	aa := alias.Of(c.Cache)
//	if !aa.ModRef(call, alias.LocationOf(load)).Writes() { … }
//
// It reasons from the objects that pointers are based on, from constant and variable offsets, from
// which objects have been captured, and from !tbaa, !alias.scope and !noalias. Nothing is computed
// ahead of a query, and every query has a budget.
//
// An SSA value that both sides of a query mention is taken to have one value. That is wrong for
// accesses in different iterations of a cycle: ask [Oracle.Across] about those.
package alias

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
)

// A Result says how two locations are related.
type Result uint8

// The results.
const (
	No      Result = iota // they are disjoint
	May                   // nothing is known
	Partial               // they overlap, and may start at different addresses
	Must                  // they start at the same address, whatever their sizes
)

// String returns LLVM's name for r.
func (r Result) String() string {
	return [...]string{"NoAlias", "MayAlias", "PartialAlias", "MustAlias"}[r]
}

// or returns what is known if either r or other holds.
func (r Result) or(other Result) Result {
	switch {
	case r == other:
		return r
	case r >= Partial && other >= Partial:
		return Partial
	}
	return May
}

// An Oracle answers queries about one function. It stays valid while a pass edits the function, but
// see [Oracle.Forget].
type Oracle struct {
	*state
	across bool  // the two sides may be in different iterations
	cycle  Cycle // of this cycle, or of any if it is nil
}

type state struct {
	cache    *analysis.Cache
	function *ir.Function
	escapes  ir.ValueMap[escape]
	library  libraryCache
	types    typeCache
	scopes   scopeDeclarations
	// anyOrder says that any block may run after any other.
	anyOrder bool

	// Working memory.
	seen           ir.ValueMap[struct{}]
	stack, objects []*ir.Value
	derived        []derivedPointer
	assumed        []phiPair
	budget         int
}

func newKey(name string, anyOrder bool) *analysis.Key[state] {
	return &analysis.Key[state]{Name: name, Compute: func(c *analysis.Cache, f *ir.Function, s *state) {
		s.cache, s.function, s.anyOrder = c, f, anyOrder
		s.escapes.Reset()
		s.library.reset()
		s.scopes.found = false
	}}
}

var key, anyOrderKey = newKey("aa", false), newKey("aa-in-any-order", true)

// Of returns the oracle for the cache's function.
func Of(c *analysis.Cache) Oracle { return Oracle{state: key.Of(c)} }

// InAnyOrder returns a weaker oracle that knows nothing of the CFG, and so lasts through a pass that
// keeps redirecting edges. To it, an object that is captured anywhere is captured everywhere.
func InAnyOrder(c *analysis.Cache) Oracle {
	anyOrderKey.Keep(c)
	return Oracle{state: anyOrderKey.Of(c)}
}

// A Cycle is a set of blocks that may run again between two accesses. A loop is one.
type Cycle interface {
	Contains(*ir.Block) bool
}

// Across returns an oracle whose answers also hold for accesses in different iterations of a cycle,
// or for nil, of all cycles.
func (o Oracle) Across(cycle Cycle) Oracle { return Oracle{o.state, true, cycle} }

// Forget drops what is remembered of where an object is captured. A pass calls it after it has made
// an object take the place of another, or moved a capture of it that has side effects.
func (o Oracle) Forget(object *ir.Value) { o.escapes.Delete(object) }

// varies reports whether v may have different values on the two sides of a query.
func (o Oracle) varies(v *ir.Value) bool {
	if !o.across || !v.IsInstruction() {
		return false
	}
	return o.repeats(v.Block())
}

func (o Oracle) repeats(b *ir.Block) bool {
	switch {
	case b == nil:
		return true
	case o.cycle != nil:
		return o.cycle.Contains(b)
	}
	return o.InCycle(b)
}

// queryBudget bounds how many phis and selects one query looks through.
const queryBudget = 24

// Alias tells how two locations are related.
func (o Oracle) Alias(a, b Location) Result {
	if a.Size.isZero() || b.Size.isZero() {
		return No
	}
	if a.Ptr == b.Ptr && !o.varies(a.Ptr) && !a.Ptr.IsUndefOrPoison() {
		return Must
	}
	if distance, ok := o.nearDistance(a.Ptr, b.Ptr); ok {
		if r := overlapAt(distance, a.Size, b.Size); r != May {
			return r
		}
	}
	x, y := Object(a.Ptr), Object(b.Ptr)
	if o.distinct(x, y) {
		return No
	}
	// Addresses come before metadata, so that evident type punning works.
	if x == y || isInteger(x) && isInteger(y) {
		if r := o.compareLocations(&a, &b); r != May {
			return r
		}
	}
	switch {
	case o.tagsExclude(a.Tags, b.Tags):
		return No
	case x == y:
		return May
	case o.tooSmall(x, &b) || o.tooSmall(y, &a):
		return No
	case isMerge(x) || isMerge(y) || IsIdentified(x) || IsIdentified(y):
		return o.compareLocations(&a, &b)
	}
	return May
}

func (o Oracle) compareLocations(a, b *Location) Result {
	x, y := address{size: a.Size}, address{size: b.Size}
	x.start(a.Ptr)
	y.start(b.Ptr)
	o.budget = queryBudget
	return o.compare(&x, &y)
}

// MayAlias reports whether two locations may overlap.
func (o Oracle) MayAlias(a, b Location) bool { return o.Alias(a, b) != No }

// SameAddress reports whether two pointers are known to be equal.
func (o Oracle) SameAddress(a, b *ir.Value) bool {
	distance, ok := o.Distance(a, b)
	return ok && distance == 0
}

// Distance returns the bytes by which the pointer a is past b, if that is a constant. Unlike
// [ir.Value.OffsetFrom], it sees that variable indices cancel out.
func (o Oracle) Distance(a, b *ir.Value) (bytes int64, ok bool) {
	if a == b && !o.varies(a) {
		return 0, true
	}
	if bytes, ok = o.nearDistance(a, b); ok {
		return bytes, true
	}
	var x, y address
	x.start(a)
	y.start(b)
	if x.base != y.base || o.varies(x.base) || !o.subtract(&x, &y) || x.numTerms > 0 {
		return 0, false
	}
	return x.offset, true
}
