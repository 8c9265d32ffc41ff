// Package rulelang reads the files in which peephole rewrites are written, and infers their types.
// docs/rules.md describes the language. The matcher is generated from what this package returns, and
// the proofs are built from the same.
package rulelang

import (
	"iter"

	"github.com/ir-opt/iropt/ir"
)

// A Rule replaces what matches Pattern by Result, if Condition holds.
type Rule struct {
	Name      string
	Place     string // file:line
	Text      string // the rule as written, after its loop variables are replaced
	Pattern   *Node
	Result    *Node
	Condition *Expr // or nil

	// Bound has the first node of the pattern that has each name.
	Bound map[string]*Node
	// Predicates has the comparison that binds each predicate variable.
	Predicates map[string]*Node
	// Classes are the distinct types in the rule.
	Classes []*Class
}

// A NodeKind says what a node of a pattern or result is.
type NodeKind uint8

// The kinds of node.
const (
	Operation    NodeKind = iota // (add x y)
	Variable                     // x: any value, or in a result whatever was bound to the name
	Constant                     // C: an integer or a splat, which expressions can compute with
	AnyConstant                  // K: a constant whose lanes may differ
	Computed                     // 0, true, {C1 + C2}
	FloatLiteral                 // -0.0
)

// A Node is a part of a pattern or result.
type Node struct {
	Kind  NodeKind
	Name  string
	Expr  *Expr // the value of a Computed node; the predicate of a comparison
	Float float64
	Class *Class

	Op      *Operator
	Args    []*Node
	Flags   ir.Flags // that a pattern requires, or that a result always has
	Maybe   []MaybeFlag
	OneUse  bool
	typedAs string // the name whose type a cast in a result has

	// Matched stands for the type that the pattern's own shape gives a node. Nodes that differ in it
	// and share a Class must be compared when the rule is tried.
	Matched *Class
}

// A MaybeFlag is a flag that an operation in a result sometimes has.
type MaybeFlag struct {
	Flag ir.Flags
	// Kept asks that every matched operation which can have the flag has it. For the fast-math flags
	// it copies those of the root.
	Kept bool
	If   *Expr // or nil
}

// Walk yields n and the nodes under it, parents first.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, arg := range n.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// IsConstant reports whether only constants match n.
func (n *Node) IsConstant() bool { return n.Kind != Operation && n.Kind != Variable }

// Exprs yields every expression of r and all their parts.
func (r *Rule) Exprs() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		roots := []*Expr{r.Condition}
		for _, tree := range []*Node{r.Pattern, r.Result} {
			for n := range tree.Walk() {
				roots = append(roots, n.Expr)
				for _, maybe := range n.Maybe {
					roots = append(roots, maybe.If)
				}
			}
		}
		for len(roots) > 0 {
			e := roots[0]
			if roots = roots[1:]; e == nil {
				continue
			}
			if !yield(e) {
				return
			}
			roots = append(roots, e.Args...)
		}
	}
}

// Reused yields the matched operations that the result goes on using, once per use. Their flags and
// their poison are part of the result.
func (r *Rule) Reused() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for n := range r.Result.Walk() {
			if n.Kind == Variable && !r.walkBound(r.Bound[n.Name], yield) {
				return
			}
		}
	}
}

func (r *Rule) walkBound(n *Node, yield func(*Node) bool) bool {
	if n.Kind == Variable {
		n = r.Bound[n.Name]
	}
	if n.Kind != Operation {
		return true
	}
	for _, arg := range n.Args {
		if !r.walkBound(arg, yield) {
			return false
		}
	}
	return yield(n)
}

// Carriers returns the matched operations that can have a flag.
func (r *Rule) Carriers(flag ir.Flags) (carriers []*Node) {
	for n := range r.Pattern.Walk() {
		if n.Kind == Operation && n.AllowedFlags()&flag != 0 {
			carriers = append(carriers, n)
		}
	}
	return carriers
}

// AllowedFlags returns the flags that an operation can have.
func (n *Node) AllowedFlags() ir.Flags {
	if (n.Op.Opcode == ir.OpCall || n.Op.Opcode == ir.OpSelect) && n.Class.Domain != Floats {
		return 0
	}
	return n.Op.Opcode.AllowedFlags()
}
