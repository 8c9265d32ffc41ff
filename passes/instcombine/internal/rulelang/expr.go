package rulelang

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"

	"github.com/ir-opt/iropt/ir"
)

// An ExprKind says what an expression is.
type ExprKind uint8

// The kinds of expression.
const (
	Call    ExprKind = iota // a builtin or an operator, applied to Args
	Number                  // a literal, which takes its type from its place
	Width                   // width(x), likewise
	Name                    // a constant, a predicate variable or a matched value
	Keyword                 // a predicate such as ult
)

// An Expr is a condition, or a constant or predicate that is computed when a rule is tried. It is
// written in Go's syntax.
type Expr struct {
	Kind    ExprKind
	Sort    Sort
	Name    string // of a Name, Keyword or Call, or what a Width is of
	Builtin *Builtin
	Args    []*Expr
	Number  int64
	Class   *Class // of an integer

	Predicate ir.Predicate // of a Keyword
}

// A Sort is the type of an expression.
type Sort byte

// The sorts.
const (
	IntSort       Sort = 'T'
	BoolSort      Sort = 'B'
	PredicateSort Sort = 'P'
	ValueSort     Sort = 'V'
)

// A Builtin is a function that expressions can call.
type Builtin struct {
	// Signature has a letter for the result and then one for each argument: a [Sort], or U for an
	// integer of another type than T, or X for a value of type T.
	Signature string
	// Go is the format of the code that computes it, in package rules.
	Go string
	// Widens is as for an [Operator], but equal widths are allowed.
	Widens int
	// Role says how a proof treats it.
	Role Role
}

// A Role says what a builtin has to do with a rule's correctness.
type Role uint8

// The roles.
const (
	Exact Role = iota // it is computed from constants
	Fact              // an analysis says it of a value; false means only "not known"
	Taste             // it says whether the rewrite pays, and the rule must hold either way
)

var builtins = map[string]*Builtin{
	"+": exact("TTT", "%s.Add(%s)"), "-": exact("TTT", "%s.Sub(%s)"), "*": exact("TTT", "%s.Mul(%s)"),
	"&": exact("TTT", "%s.And(%s)"), "|": exact("TTT", "%s.Or(%s)"), "^": exact("TTT", "%s.Xor(%s)"),
	"&^": exact("TTT", "%s.AndNot(%s)"), "unary-": exact("TT", "%s.Neg()"), "unary^": exact("TT", "%s.Not()"),
	"<<": exact("TTT", "shl(%s, %s)"), ">>": exact("TTT", "lshr(%s, %s)"), "ashr": exact("TTT", "ashr(%s, %s)"),
	"/": exact("TTT", "divide(apint.Int.UDiv, %s, %s)"), "%": exact("TTT", "divide(apint.Int.URem, %s, %s)"),
	"sdiv": exact("TTT", "divide(apint.Int.SDiv, %s, %s)"), "srem": exact("TTT", "divide(apint.Int.SRem, %s, %s)"),
	"ctpop": exact("TT", "count(apint.Int.OnesCount, %s)"), "ctlz": exact("TT", "count(apint.Int.LeadingZeros, %s)"),
	"cttz": exact("TT", "count(apint.Int.TrailingZeros, %s)"), "bitreverse": exact("TT", "%s.Reverse()"),
	"choose": exact("TBTT", "choose(%s, %s, %s)"),
	"zext":   {Signature: "TU", Go: "%s.ZExt(%s)", Widens: 1},
	"sext":   {Signature: "TU", Go: "%s.SExt(%s)", Widens: 1},
	"trunc":  {Signature: "TU", Go: "%s.Trunc(%s)", Widens: -1},
	"as":     exact("TTX", "%[1]s%.0[2]s"),

	"==": exact("BTT", "%s.Eq(%s)"), "!=": exact("BTT", "!%s.Eq(%s)"),
	"<": exact("BTT", "%s.Ult(%s)"), "<=": exact("BTT", "%s.Ule(%s)"), ">": exact("BTT", "%s.Ugt(%s)"), ">=": exact("BTT", "%s.Uge(%s)"),
	"holds": exact("BPTT", "holds(%s, %s, %s)"),
	"&&":    exact("BBB", "(%s && %s)"), "||": exact("BBB", "(%s || %s)"), "unary!": exact("BB", "!(%s)"),

	"uaddOverflows": exact("BTT", "overflows(%s.UAddOverflow(%s))"), "saddOverflows": exact("BTT", "overflows(%s.SAddOverflow(%s))"),
	"usubOverflows": exact("BTT", "overflows(%s.USubOverflow(%s))"), "ssubOverflows": exact("BTT", "overflows(%s.SSubOverflow(%s))"),
	"umulOverflows": exact("BTT", "overflows(%s.UMulOverflow(%s))"), "smulOverflows": exact("BTT", "overflows(%s.SMulOverflow(%s))"),

	"inverse": exact("PP", "%s.Inverse()"), "swapped": exact("PP", "%s.Swapped()"),
	"signed": exact("PP", "%s.Signed()"), "unsigned": exact("PP", "%s.Unsigned()"),
	"strict": exact("PP", "%s.Strict()"), "nonStrict": exact("PP", "%s.NonStrict()"),
	"samePredicate": exact("BPP", "(%s == %s)"),

	"zeroBits":     {Signature: "BXT", Go: "m.zeroBits(%s, %s)", Role: Fact},
	"oneBits":      {Signature: "BXT", Go: "m.oneBits(%s, %s)", Role: Fact},
	"signBits":     {Signature: "BXT", Go: "m.signBits(%s, %s)", Role: Fact},
	"nonZero":      {Signature: "BX", Go: "m.Facts.IsNonZero(%s)", Role: Fact},
	"powerOfTwo":   {Signature: "BX", Go: "m.Facts.IsPowerOfTwo(%s, false)", Role: Fact},
	"atMostOneBit": {Signature: "BX", Go: "m.Facts.IsPowerOfTwo(%s, true)", Role: Fact},
	"noCommonBits": {Signature: "BXX", Go: "m.Facts.AreDisjoint(%s, %s)", Role: Fact},
	"wellDefined":  {Signature: "BV", Go: "m.Facts.NeverUndefOrPoison(%s)", Role: Fact},

	"oneUse":     {Signature: "BV", Go: "%s.HasOneUse()", Role: Taste},
	"isConstant": {Signature: "BV", Go: "%s.IsConstant()", Role: Taste},
	"isVector":   {Signature: "BV", Go: "%s.Type().IsVector()", Role: Taste},
	"mayRetype":  {Signature: "BVV", Go: "MayRetype(%s.Type(), %s.Type())", Role: Taste},
}

func exact(signature, code string) *Builtin { return &Builtin{Signature: signature, Go: code} }

// A macro is a function defined by "let" in terms of others.
type macro struct {
	params []string
	body   ast.Expr
}

// An exprScope turns Go syntax into an Expr. Inside a macro it knows the arguments.
type exprScope struct {
	macros map[string]macro
	args   map[string]ast.Expr
	outer  *exprScope
}

func (s *exprScope) parse(source string) *Expr {
	syntax, err := parser.ParseExpr(source)
	if err != nil {
		fail("%q: %v", source, err)
	}
	return s.convert(syntax)
}

func (s *exprScope) convert(syntax ast.Expr) *Expr {
	switch e := syntax.(type) {
	case *ast.ParenExpr:
		return s.convert(e.X)
	case *ast.BasicLit:
		n, err := strconv.ParseInt(e.Value, 0, 64)
		if err != nil {
			fail("%v", err)
		}
		return &Expr{Kind: Number, Sort: IntSort, Number: n}
	case *ast.Ident:
		return s.identifier(e.Name)
	case *ast.UnaryExpr:
		if x := s.convert(e.X); e.Op == token.SUB && x.Kind == Number {
			x.Number = -x.Number
			return x
		}
		return s.call("unary"+e.Op.String(), e.X)
	case *ast.BinaryExpr:
		if (e.Op == token.EQL || e.Op == token.NEQ) && s.convert(e.X).Sort == PredicateSort {
			same := &ast.CallExpr{Fun: ast.NewIdent("samePredicate"), Args: []ast.Expr{e.X, e.Y}}
			if e.Op == token.NEQ {
				return s.call("unary!", same)
			}
			return s.convert(same)
		}
		return s.call(e.Op.String(), e.X, e.Y)
	case *ast.CallExpr:
		return s.call(types.ExprString(e.Fun), e.Args...)
	}
	fail("%s is not an expression of rules", types.ExprString(syntax))
	return nil
}

func (s *exprScope) identifier(name string) *Expr {
	if arg, ok := s.args[name]; ok {
		return s.outer.convert(arg)
	}
	if m, ok := s.macros[name]; ok && len(m.params) == 0 {
		return s.call(name)
	}
	if p, ok := predicateNamed(name); ok {
		return &Expr{Kind: Keyword, Sort: PredicateSort, Name: name, Predicate: p}
	}
	switch name[0] {
	case 'C':
		return &Expr{Kind: Name, Sort: IntSort, Name: name}
	case 'P', 'Q':
		return &Expr{Kind: Name, Sort: PredicateSort, Name: name}
	}
	return &Expr{Kind: Name, Sort: ValueSort, Name: name}
}

// predicateNamed takes icmp's names as they are, and fcmp's with an f before them: foeq, fult.
func predicateNamed(name string) (ir.Predicate, bool) {
	if p, ok := ir.ParsePredicate(ir.OpICmp, name); ok || name[0] != 'f' {
		return p, ok
	}
	return ir.ParsePredicate(ir.OpFCmp, name[1:])
}

func (s *exprScope) call(name string, args ...ast.Expr) *Expr {
	if m, ok := s.macros[name]; ok {
		requireArity(name, len(args), len(m.params))
		inner := &exprScope{macros: s.macros, args: map[string]ast.Expr{}, outer: s}
		for i, param := range m.params {
			inner.args[param] = args[i]
		}
		return inner.convert(m.body)
	}
	if name == "width" {
		requireArity(name, len(args), 1)
		return &Expr{Kind: Width, Sort: IntSort, Args: []*Expr{s.convert(args[0])}}
	}
	builtin := builtins[name]
	if builtin == nil {
		fail("unknown function %s", name)
	}
	requireArity(name, len(args), len(builtin.Signature)-1)
	e := &Expr{Kind: Call, Sort: sortOf(builtin.Signature[0]), Name: name, Builtin: builtin}
	for i, syntax := range args {
		arg, want := s.convert(syntax), sortOf(builtin.Signature[i+1])
		if want == ValueSort && arg.Kind == Name && arg.Sort == IntSort {
			arg.Sort = ValueSort
		}
		if arg.Sort != want {
			fail("argument %d of %s is of the wrong sort", i+1, name)
		}
		e.Args = append(e.Args, arg)
	}
	return e
}

func sortOf(letter byte) Sort {
	switch letter {
	case 'U':
		return IntSort
	case 'X':
		return ValueSort
	}
	return Sort(letter)
}

func requireArity(name string, got, want int) {
	if got != want {
		fail("%s takes %d arguments, not %d", name, want, got)
	}
}

// A ruleError is the panic by which reading one rule is abandoned.
type ruleError string

func fail(format string, args ...any) { panic(ruleError(fmt.Sprintf(format, args...))) }
