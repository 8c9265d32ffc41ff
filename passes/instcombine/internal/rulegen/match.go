package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rulelang"
)

// A ruleWriter writes the function that tries one rule. Each operation that commutes opens a loop
// over its two orders, so that a later mismatch goes on to the next order.
type ruleWriter struct {
	code
	rule      *rulelang.Rule
	values    map[*rulelang.Node]string // the Go variable of each node of the pattern
	loops     int
	checked   map[string]bool
	allowsGap bool // whether a splat with poison lanes counts as a splat
}

func writeRule(out *code, r *rulelang.Rule) {
	w := &ruleWriter{rule: r, values: map[*rulelang.Node]string{r.Pattern: "v"}, checked: map[string]bool{}, allowsGap: true}
	for range r.Reused() {
		w.allowsGap = false // it would carry those lanes into the result
	}
	w.matchOperation(r.Pattern)
	w.checkTypes()
	w.checkComputed()
	if r.Condition != nil {
		w.require("%s", w.expr(r.Condition))
	}
	w.line("return m.rewrote(%q, %s)", r.Name, w.build(r.Result))
	if w.loops > 0 {
		w.line("%sreturn false", strings.Repeat("}\n", w.loops))
	}
	out.line("\n// %s", r.Text)
	out.line("func (m *Matcher) try%s(v *ir.Value, swap int) bool {\n%s}", identifier(r.Name), dropUnused(w.String()))
}

var definition = regexp.MustCompile(`(?m)^(\w+)(?:, _)? := .*\n`)

// dropUnused removes the variables that nothing reads, which Go forbids.
func dropUnused(body string) string {
	for _, parts := range slices.Backward(definition.FindAllStringSubmatch(body, -1)) {
		if len(regexp.MustCompile(`\b`+parts[1]+`\b`).FindAllStringIndex(body, 2)) == 1 {
			body = strings.Replace(body, parts[0], "", 1)
		}
	}
	return body
}

// require gives up on this order of the operands unless a condition holds.
func (w *ruleWriter) require(format string, args ...any) {
	condition := fmt.Sprintf(format, args...)
	if w.checked[condition] {
		return
	}
	w.checked[condition] = true
	w.giveUpIf("!(" + condition + ")")
}

func (w *ruleWriter) giveUpIf(condition string) {
	if w.loops > 0 {
		w.line("if %s {\ncontinue\n}", condition)
	} else {
		w.line("if %s {\nreturn false\n}", condition)
	}
}

func (w *ruleWriter) matchOperation(n *rulelang.Node) {
	v := w.values[n]
	if n.OneUse {
		w.require("%s.HasOneUse()", v)
	}
	if n.Flags != 0 {
		w.require("%s.HasFlags(%s)", v, flagsCode(n.Flags))
	}
	swap := "0"
	if commutes(n) {
		if swap = "swap"; n != w.rule.Pattern {
			swap += v
			w.line("for %s := range 2 {", swap)
			w.loops++
		}
	}
	if n.Expr != nil {
		w.matchPredicate(n, fmt.Sprintf("predicateOf(%s, %s)", v, swap))
	}
	for i, arg := range n.Args {
		index := fmt.Sprint(i)
		if swap != "0" && i < 2 {
			index = []string{swap, "1-" + swap}[i]
		}
		w.values[arg] = fmt.Sprintf("v%d", len(w.values))
		w.line("%s := %s.Operand(%s)", w.values[arg], v, index)
		if kind := kindOf(arg); kind != "" && (n != w.rule.Pattern || i > 1) {
			w.require("kindOf(%s) == %s", w.values[arg], kind)
		}
	}
	for _, arg := range n.Args {
		w.matchOperand(arg)
	}
}

func (w *ruleWriter) matchPredicate(n *rulelang.Node, actual string) {
	if n.Expr.Kind == rulelang.Name && w.rule.Predicates[n.Expr.Name] == n {
		w.line("%s := %s", n.Expr.Name, actual)
	} else {
		w.require("%s == %s", actual, w.expr(n.Expr))
	}
}

func (w *ruleWriter) matchOperand(n *rulelang.Node) {
	v := w.values[n]
	switch first := w.rule.Bound[n.Name]; {
	case n.Kind == rulelang.Operation:
		w.matchOperation(n)
	case first != nil && first != n:
		w.require("%s == %s", v, w.values[first])
	case n.Kind == rulelang.Constant:
		w.line("%slane := %s", v, w.lane(v))
		w.giveUpIf(v + "lane.Op() != ir.OpConstInt")
		w.line("%s, _ := %slane.Int()", n.Name, v)
	case n.Kind == rulelang.AnyConstant:
		w.require("%s.IsPlainConstant() && !%[1]s.ContainsUndef()", v)
	case n.Kind == rulelang.FloatLiteral:
		w.require("isFloat(%s, %s)", w.lane(v), floatCode(n.Float))
	case n.Kind == rulelang.Computed && isSimple(n.Expr):
		w.require("%s.%s()", w.lane(v), map[int64]string{0: "IsZero", 1: "IsOne", -1: "IsAllOnes"}[n.Expr.Number])
	}
}

func isSimple(e *rulelang.Expr) bool {
	return e.Kind == rulelang.Number && e.Number >= -1 && e.Number <= 1
}

func (w *ruleWriter) lane(v string) string {
	if w.allowsGap {
		return "laneOf(" + v + ")"
	}
	return v + ".Lane()"
}

// checkComputed compares the constants of the pattern that depend on others, once those are known.
func (w *ruleWriter) checkComputed() {
	for n := range w.rule.Pattern.Walk() {
		if n.Kind == rulelang.Computed && !isSimple(n.Expr) {
			w.require("isInt(%s, %s)", w.lane(w.values[n]), w.expr(n.Expr))
		}
	}
}

var domainTests = map[rulelang.Domain]string{
	rulelang.Addresses: "isAddress(%s)", rulelang.Integers: "%s.Scalar().IsInt()",
	rulelang.Bools: "%s.Scalar().IsBool()", rulelang.Floats: "isIEEE(%s)",
}

// checkTypes tests what the rule needs of the types beyond what the pattern's shape implies.
func (w *ruleWriter) checkTypes() {
	for n := range w.rule.Pattern.Walk() {
		if n.Kind == rulelang.Operation && n.Op.Opcode == ir.OpSelect {
			w.require("%s.Type().SameShape(%s.Type())", w.values[n.Args[0]], w.values[n])
		}
		if n.Matched.Source == n && n.Class.Source != n {
			w.require("%s.Type() == %s", w.values[n], w.typeOf(n.Class))
		}
	}
	for _, class := range w.rule.Classes {
		if class.Source != nil && (class.Domain != class.Source.Matched.Domain || class.Domain == rulelang.Floats) {
			w.require(domainTests[class.Domain], w.typeOf(class))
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
		return "v.Type().WithScalar(v.Module().Int(1))"
	}
	return w.values[class.Source] + ".Type()"
}

func (w *ruleWriter) widthOf(class *rulelang.Class) string {
	switch {
	case class.Domain == rulelang.Bools:
		return "1"
	case class.Source == nil:
		return "64"
	}
	return w.typeOf(class) + ".Width()"
}
