package rulelang

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// A Domain is a set of scalar types. A rule also applies to vectors of them.
type Domain uint8

// The domains. Each is within the one before, but for Floats, which is only within AnyType.
const (
	AnyType   Domain = iota
	Addresses        // integers and pointers that are only compared, with each other or with zero
	Integers
	Bools
	Floats
)

// A Class is a set of nodes and expressions that have one type.
type Class struct {
	Domain Domain
	// Source is a node of the pattern that has the type. It is nil for a Bools class that has none,
	// and for the 64 bits in which widths are compared with numbers.
	Source *Node
	// Wider are the classes whose types must be wider, and NoNarrower those that may also be as wide.
	Wider, NoNarrower []*Class

	parent *Class
}

func (c *Class) root() *Class {
	for c.parent != nil {
		c = c.parent
	}
	return c
}

func (c *Class) restrict(domain Domain) *Class {
	c = c.root()
	if low, high := min(c.Domain, domain), max(c.Domain, domain); high == Floats && low != AnyType && low != Floats {
		fail("a value is both an integer and a float")
	}
	c.Domain = max(c.Domain, domain)
	return c
}

func unify(a, b *Class) *Class {
	if a == nil {
		return b
	}
	if a, b = a.root(), b.root(); a != b {
		a.restrict(b.Domain)
		b.parent = a
	}
	return a
}

// resolve binds names and infers types: first what the pattern's shape implies, and then what the
// rest of the rule asks for besides.
func (r *Rule) resolve() {
	if r.Pattern.Kind != Operation {
		fail("a pattern must be an operation")
	}
	r.Bound, r.Predicates = map[string]*Node{}, map[string]*Node{}
	for n := range r.Pattern.Walk() {
		r.bind(n)
	}
	r.inferOperations(r.Pattern)
	shapes := map[*Class]*Class{}
	for n := range r.Pattern.Walk() {
		class := n.Class.root()
		if shapes[class] == nil {
			shapes[class] = &Class{Domain: class.Domain, Source: n}
		}
		n.Matched = shapes[class]
	}
	for n := range r.Result.Walk() {
		r.use(n)
	}
	r.inferOperations(r.Result)
	unify(r.Pattern.Class, r.Result.Class)
	r.inferExprs()
	r.collectClasses()
	r.checkFlags()
}

func (r *Rule) bind(n *Node) {
	if n.Class = new(Class); n.Kind == Operation && n.Expr != nil && n.Expr.Kind == Name && r.Predicates[n.Expr.Name] == nil {
		r.Predicates[n.Expr.Name] = n
	}
	switch first := r.Bound[n.Name]; {
	case n.Name == "":
	case first == nil:
		r.Bound[n.Name] = n
	case n.Kind == Operation:
		fail("%s is used before it is bound to an operation", n.Name)
	default:
		n.Class = first.Class
	}
}

func (r *Rule) lookup(name string) *Node {
	if r.Bound[name] == nil {
		fail("%s is not in the pattern", name)
	}
	return r.Bound[name]
}

func (r *Rule) use(n *Node) {
	switch {
	case n.Kind == Variable || n.Kind == Constant || n.Kind == AnyConstant:
		n.Class = r.lookup(n.Name).Class
	case n.typedAs != "":
		n.Class = r.lookup(n.typedAs).Class
	default:
		n.Class = new(Class)
	}
}

var letterDomains = map[byte]Domain{'T': Integers, 'U': Integers, 'F': Floats, 'G': Floats, 'B': Bools, 'I': Bools}

func (r *Rule) inferOperations(tree *Node) {
	for n := range tree.Walk() {
		if n.Kind != Operation {
			continue
		}
		byLetter := map[byte]*Class{}
		for i, part := range append([]*Node{n}, n.Args...) {
			letter := n.Op.Signature[i]
			domain := letterDomains[letter]
			if n.Op.Opcode == ir.OpICmp && i > 0 {
				domain = Addresses
			}
			if letter == 'I' && tree == r.Result && part.Kind != Computed && part.Kind != Constant {
				fail("the last operand of %s must be a constant", n.Op.Name)
			}
			byLetter[letter] = unify(byLetter[letter], part.Class.restrict(domain))
		}
	}
}

func (r *Rule) inferExprs() {
	for e := range r.Exprs() {
		if e.Class == nil {
			e.Class = new(Class)
		}
		if e.Kind == Name && e.Sort != PredicateSort {
			unify(e.Class, r.lookup(e.Name).Class)
		} else if e.Kind == Name && r.Predicates[e.Name] == nil {
			fail("%s is not in the pattern", e.Name)
		}
	}
	for e := range r.Exprs() {
		if e.Kind != Call {
			continue
		}
		e.inferCall()
		for _, arg := range e.Args {
			if e.Builtin.Role == Fact && arg.Sort == ValueSort && r.Bound[arg.Name].Kind != Variable {
				fail("%s can be asked only of a variable", e.Name)
			}
		}
	}
	for _, tree := range []*Node{r.Pattern, r.Result} {
		for n := range tree.Walk() {
			n.inferLeaf()
		}
	}
}

func (e *Expr) inferCall() {
	var t *Class
	for i, part := range append([]*Expr{e}, e.Args...) {
		switch e.Builtin.Signature[i] {
		case 'T', 'X':
			t = unify(t, part.Class.restrict(Integers))
		case 'U':
			part.Class.restrict(Integers)
		}
	}
}

func (n *Node) inferLeaf() {
	switch {
	case n.Kind == FloatLiteral:
		n.Class.restrict(Floats)
	case n.Kind == Constant:
		n.Class.restrict(Integers)
	case n.Kind == Computed && n.Expr.Sort == BoolSort:
		n.Class.restrict(Bools)
	case n.Kind == Computed && n.Expr.Kind == Number && n.Expr.Number == 0:
		unify(n.Class, n.Expr.Class).restrict(Addresses)
	case n.Kind == Computed:
		unify(n.Class, n.Expr.Class).restrict(Integers)
	}
}

func (r *Rule) collectClasses() {
	settle := func(class **Class) {
		if *class = (*class).root(); !slices.Contains(r.Classes, *class) {
			r.Classes = append(r.Classes, *class)
		}
	}
	for n := range r.Pattern.Walk() {
		if settle(&n.Class); n.Class.Source == nil {
			n.Class.Source = n
		}
	}
	for n := range r.Result.Walk() {
		if settle(&n.Class); n.Class.Source == nil && n.Class.Domain != Bools {
			fail("a type in the result is not known: write a cast as (trunc:x …) to give it the type of x")
		}
	}
	for e := range r.Exprs() {
		if e.Sort == IntSort || e.Sort == ValueSort {
			settle(&e.Class)
		}
	}
	for _, tree := range []*Node{r.Pattern, r.Result} {
		for n := range tree.Walk() {
			n.constrain()
		}
	}
	for e := range r.Exprs() {
		if e.Kind == Call && e.Builtin.Widens != 0 {
			if e.Class.Source == nil && e.Class.Domain != Bools {
				fail("the type of a %s is not known: write as(%[1]s(…), x) to give it the type of x", e.Name)
			}
			narrow, wide := ordered(e.Args[0].Class, e.Class, e.Builtin.Widens)
			narrow.NoNarrower = append(narrow.NoNarrower, wide)
		}
	}
}

func (n *Node) constrain() {
	if n.Kind != Operation {
		return
	}
	if n.Op.Widens != 0 {
		narrow, wide := ordered(n.Args[0].Class, n.Class, n.Op.Widens)
		narrow.Wider = append(narrow.Wider, wide)
	}
	// Equal pointers need not be interchangeable, so pointers that are compared may be nothing else.
	if n.Class.Domain == Addresses {
		n.Class.Domain = Integers
	}
}

func ordered(operand, result *Class, widens int) (narrow, wide *Class) {
	if widens < 0 {
		return result, operand
	}
	return operand, result
}

func (r *Rule) checkFlags() {
	for _, tree := range []*Node{r.Pattern, r.Result} {
		for n := range tree.Walk() {
			flags := n.Flags
			for _, maybe := range n.Maybe {
				if flags |= maybe.Flag; tree == r.Pattern || maybe.Kept && len(r.Carriers(maybe.Flag)) == 0 {
					fail("there is nothing to keep %s from", maybe.Flag)
				}
			}
			if flags&ir.FastMath != 0 {
				n.Class.restrictFastMath(n.Op)
			}
			if flags != 0 && !n.AllowedFlags().Has(flags) {
				fail("%s cannot have %s", n.Op.Name, flags)
			}
		}
	}
	if r.Condition != nil && r.Condition.Sort != BoolSort {
		fail("the condition is not true or false")
	}
}

func (c *Class) restrictFastMath(op *Operator) {
	if op.Opcode == ir.OpSelect {
		c.restrict(Floats)
	}
}
