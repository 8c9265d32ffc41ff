package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rulelang"
)

// writeKinds writes the constants for the operators that the rules mention, and the size of the largest pattern.
func writeKinds(out *code, rules []*rulelang.Rule) {
	var names []string
	maxNodes := 0
	for _, r := range rules {
		pattern := slices.Collect(r.Pattern.Walk())
		maxNodes = max(maxNodes, len(pattern))
		for _, n := range slices.AppendSeq(pattern, r.Result.Walk()) {
			if n.Kind == rulelang.Operation {
				names = append(names, n.Op.Name)
			}
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	out.line("\nconst maxNodes = %d\n\nconst (\n%s = firstOperator + iota", maxNodes, kindNamed(names[0]))
	for _, name := range names[1:] {
		out.line("%s", kindNamed(name))
	}
	out.line("numKinds\n)\n\nvar operatorNames = [numKinds]string{")
	for _, name := range names {
		out.line("%s: %q,", kindNamed(name), name)
	}
	out.line("}")
}

// kindNamed turns uadd.sat into isUaddSat.
func kindNamed(operator string) string {
	name := "is"
	for word := range strings.SplitSeq(operator, ".") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

// kindOf returns the name of the constant that rules.kindOf gives for what matches n, or "".
func kindOf(n *rulelang.Node) string {
	switch {
	case n.Kind == rulelang.Operation:
		return kindNamed(n.Op.Name)
	case n.IsConstant():
		return "isConstant"
	}
	return ""
}

// A ruleWriter writes one entry of the table: the nodes of the pattern, and a function with what those
// cannot say.
type ruleWriter struct {
	rule       *rulelang.Rule
	index      map[*rulelang.Node]int // of each node of the pattern
	conditions []string
	allowsGap  bool // whether a splat with poison lanes counts as a splat
}

func writeRule(out *code, r *rulelang.Rule) {
	w := &ruleWriter{rule: r, index: map[*rulelang.Node]int{}, allowsGap: true}
	for range r.Reused() {
		w.allowsGap = false // it would carry those lanes into the result
	}
	for n := range r.Pattern.Walk() {
		w.index[n] = len(w.index)
	}
	nodes := w.nodes(r.Pattern, nil)
	w.checkTypes()
	w.checkComputed()
	if r.Condition != nil {
		w.require("%s", w.expr(r.Condition))
	}
	out.line("// %s\n{%q, []node{%s}, func(m *Matcher) *ir.Value {", r.Text, r.Name, strings.Join(nodes, ", "))
	if len(w.conditions) == 0 {
		out.line("return %s\n}},", w.build(r.Result))
	} else {
		out.line("if %s {\nreturn %s\n}\nreturn nil\n}},", strings.Join(w.conditions, " && "), w.build(r.Result))
	}
}

func (w *ruleWriter) require(format string, args ...any) {
	if condition := fmt.Sprintf(format, args...); !slices.Contains(w.conditions, condition) {
		w.conditions = append(w.conditions, condition)
	}
}

func (w *ruleWriter) value(n *rulelang.Node) string { return fmt.Sprintf("m.values[%d]", w.index[n]) }

// nodes returns the literals for n, which starts with the given fields, and for the nodes under it.
func (w *ruleWriter) nodes(n *rulelang.Node, fields []string) []string {
	if kind := kindOf(n); kind != "" {
		fields = append(fields, "kind: "+kind)
	}
	if first := w.rule.Bound[n.Name]; first != nil && first != n {
		fields = append(fields, fmt.Sprint("same: ", w.index[first]))
	}
	if tests := w.tests(n); len(tests) > 0 {
		fields = append(fields, "tests: "+strings.Join(tests, "|"))
	}
	if n.Flags != 0 {
		fields = append(fields, "flags: "+flagsCode(n.Flags))
	}
	if hasFixedPredicate(n) {
		fields = append(fields, "predicate: "+w.expr(n.Expr))
	}
	literals := []string{"{" + strings.Join(fields, ", ") + "}"}
	for i, arg := range n.Args {
		literals = append(literals, w.nodes(arg, []string{fmt.Sprintf("of: %d, at: %d", w.index[n], i)})...)
	}
	return literals
}

func hasFixedPredicate(n *rulelang.Node) bool {
	return n.Kind == rulelang.Operation && n.Expr != nil && n.Expr.Kind == rulelang.Keyword
}

var (
	simpleTests = map[int64]string{0: "zero", 1: "one", -1: "allOnes"}
	domainTests = map[rulelang.Domain]string{
		rulelang.Addresses: "ofAddresses", rulelang.Integers: "ofIntegers", rulelang.Bools: "ofBools", rulelang.Floats: "ofFloats",
	}
)

func isSimple(e *rulelang.Expr) bool { return e.Kind == rulelang.Number && simpleTests[e.Number] != "" }

func (w *ruleWriter) tests(n *rulelang.Node) (tests []string) {
	add := func(applies bool, test string) {
		if applies {
			tests = append(tests, test)
		}
	}
	// Constants are on the right before rules are tried.
	add(n.Kind == rulelang.Operation && n.Op.Commutes() && !n.Args[1].IsConstant(), "commutes")
	add(n.OneUse, "oneUse")
	add(hasFixedPredicate(n), "hasPredicate")
	add(n.Kind == rulelang.AnyConstant, "plain")
	if n.Kind == rulelang.Computed && isSimple(n.Expr) {
		tests = append(tests, simpleTests[n.Expr.Number])
	} else {
		add(n.Kind == rulelang.Computed || n.Kind == rulelang.Constant, "integer")
	}
	add(!w.allowsGap && (n.Kind == rulelang.Computed || n.Kind == rulelang.Constant), "gapless")
	class := n.Class
	add(class.Source == n && (class.Domain != n.Matched.Domain || class.Domain == rulelang.Floats), domainTests[class.Domain])
	return tests
}

// checkComputed compares the constants and predicates of the pattern that nodes cannot test alone.
func (w *ruleWriter) checkComputed() {
	for n := range w.rule.Pattern.Walk() {
		switch {
		case n.Kind == rulelang.Computed && !isSimple(n.Expr):
			w.require("m.ints[%d].Eq(%s)", w.index[n], w.expr(n.Expr))
		case n.Kind == rulelang.FloatLiteral && w.allowsGap:
			w.require("isFloat(laneOf(%s), %s)", w.value(n), floatCode(n.Float))
		case n.Kind == rulelang.FloatLiteral:
			w.require("isFloat(%s.Lane(), %s)", w.value(n), floatCode(n.Float))
		case n.Kind == rulelang.Operation && n.Expr != nil && !hasFixedPredicate(n) && w.rule.Predicates[n.Expr.Name] != n:
			w.require("m.predicates[%d] == %s", w.index[n], w.expr(n.Expr))
		}
	}
}

// checkTypes tests how the types must relate, beyond what the pattern's shape implies.
func (w *ruleWriter) checkTypes() {
	for n := range w.rule.Pattern.Walk() {
		if n.Kind == rulelang.Operation && n.Op.Opcode == ir.OpSelect {
			w.require("m.typeOf(%d).SameShape(m.typeOf(%d))", w.index[n.Args[0]], w.index[n])
		}
		if n.Matched.Source == n && n.Class.Source != n {
			w.require("m.typeOf(%d) == %s", w.index[n], w.typeOf(n.Class))
		}
	}
	for _, class := range w.rule.Classes {
		for _, wider := range class.Wider {
			w.require("%s < %s", w.widthOf(class), w.widthOf(wider))
		}
		for _, wider := range class.NoNarrower {
			w.require("%s <= %s", w.widthOf(class), w.widthOf(wider))
		}
	}
	for n := range w.rule.Result.Walk() {
		if n.Kind == rulelang.Operation && n.Op.Name == "bswap" {
			w.require("%s%%16 == 0", w.widthOf(n.Class))
		} else if n.Kind == rulelang.Operation && n.Op.Opcode == ir.OpCall && n.Op.IsOverloadedOnOperand() {
			w.require("%s > 1", w.widthOf(n.Class))
		}
	}
	for e := range w.rule.Exprs() {
		if (e.Kind == rulelang.Width && e.Class != e.Args[0].Class || e.Kind == rulelang.Number && !isSimple(e)) && e.Class.Source != nil {
			w.require("fits(%s, %s)", w.number(e), w.widthOf(e.Class))
		}
	}
}

func (w *ruleWriter) typeOf(class *rulelang.Class) string {
	if class.Source == nil {
		return "m.boolType()"
	}
	return fmt.Sprintf("m.typeOf(%d)", w.index[class.Source])
}

func (w *ruleWriter) widthOf(class *rulelang.Class) string {
	switch {
	case class.Domain == rulelang.Bools:
		return "1"
	case class.Source == nil:
		return "64"
	}
	return fmt.Sprintf("m.width(%d)", w.index[class.Source])
}
