package smt

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// A script is SMT-LIB text for one scope of the solver. Terms of width 1 are
// written as Bool, and converted where an operation needs a bit vector.
type script struct {
	bytes.Buffer
	declared          map[string]bool
	floats, functions bool // whether any was written
}

var (
	vectorNames = [...]string{
		opNot: "bvnot", opAnd: "bvand", opOr: "bvor", opXor: "bvxor", opIte: "ite", opEq: "=",
		opUlt: "bvult", opSlt: "bvslt", opAdd: "bvadd", opSub: "bvsub", opMul: "bvmul",
		opUDiv: "bvudiv", opSDiv: "bvsdiv", opURem: "bvurem", opSRem: "bvsrem",
		opShl: "bvshl", opLShr: "bvlshr", opAShr: "bvashr", opConcat: "concat",
	}
	boolNames = [...]string{opNot: "not", opAnd: "and", opOr: "or", opXor: "xor", opIte: "ite"}
)

func sortName(width int) string {
	if width == 1 {
		return "Bool"
	}
	return fmt.Sprintf("(_ BitVec %d)", width)
}

// declare writes the declarations that the terms need and the scope lacks.
func (s *script) declare(terms []*Term) {
	for _, t := range terms {
		var name, signature string
		switch t.op {
		case opVar:
			name, signature = fmt.Sprint("t", t.id), "() "+sortName(t.width)
		case opApply:
			s.functions = true
			name, signature = fmt.Sprint("f", t.number), fmt.Sprintf("((_ BitVec %d)) (_ BitVec %d)", t.args[0].width, t.width)
		case opFloat:
			s.floats = true
		}
		if name != "" && !s.declared[name] {
			s.declared[name] = true
			fmt.Fprintf(s, "(declare-fun %s %s)\n", name, signature)
		}
	}
}

// bind writes a let for each compound term, then what body writes.
func (s *script) bind(terms []*Term, body func()) {
	terms = slices.DeleteFunc(terms, func(t *Term) bool { return t.op == opConst || t.op == opVar })
	for _, t := range terms {
		fmt.Fprintf(s, "(let ((t%d ", t.id)
		s.define(t)
		s.WriteString("))\n")
	}
	body()
	s.WriteString(strings.Repeat(")", len(terms)))
}

// define writes the operation of t on the names of its operands.
func (s *script) define(t *Term) {
	logical := t.width == 1 && t.op >= opNot && t.op <= opIte
	test := t.op == opEq || t.op == opUlt || t.op == opSlt || t.op == opFloat
	converted := t.width == 1 && !logical && !test
	if converted {
		s.WriteString("(= #b1 ")
	}
	s.WriteByte('(')
	switch {
	case logical:
		s.WriteString(boolNames[t.op])
	case t.op == opApply:
		fmt.Fprint(s, "f", t.number)
	case t.op == opExtract:
		fmt.Fprintf(s, "(_ extract %d %d)", int(t.number)+t.width-1, t.number)
	case t.op == opSExt:
		fmt.Fprintf(s, "(_ sign_extend %d)", t.width-t.args[0].width)
	case t.op == opFloat:
		s.WriteString(t.text)
	default:
		s.WriteString(vectorNames[t.op])
	}
	for i, arg := range t.operands() {
		s.operand(arg, logical || t.op == opIte && i == 0)
	}
	s.WriteByte(')')
	if converted {
		s.WriteByte(')')
	}
}

func (s *script) operand(t *Term, asBool bool) {
	switch {
	case t.op == opConst && asBool:
		fmt.Fprint(s, " ", t.IsOnes())
	case t.op == opConst:
		fmt.Fprintf(s, " (_ bv%s %d)", t.value.AppendUnsigned(nil), t.width)
	case t.width == 1 && !asBool:
		fmt.Fprintf(s, " (ite t%d #b1 #b0)", t.id)
	default:
		fmt.Fprintf(s, " t%d", t.id)
	}
}

// assert writes that the formula holds for all values of the bound variables.
func (s *script) assert(formula *Term, bound []*Term) {
	terms := subterms(formula)
	s.declare(terms)
	s.WriteString("(assert ")
	if len(bound) > 0 {
		s.WriteString("(forall (")
		for _, v := range bound {
			fmt.Fprintf(s, "(t%d %s)", v.id, sortName(v.width))
		}
		s.WriteString(") ")
	}
	s.bind(terms, func() { s.operand(formula, true) })
	if len(bound) > 0 {
		s.WriteByte(')')
	}
	s.WriteString(")\n")
}

// evaluate asks for the values of the terms as one number, the first term lowest.
func (s *script) evaluate(wanted []*Term) {
	terms := subterms(wanted...)
	s.declare(terms)
	s.WriteString("(eval ")
	s.bind(terms, func() {
		s.WriteString("(concat #b0")
		for _, t := range slices.Backward(wanted) {
			s.operand(t, false)
		}
		s.WriteByte(')')
	})
	s.WriteString(" :completion true)\n")
}
