package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rulelang"
)

// build returns the code that makes a node of the result.
func (w *ruleWriter) build(n *rulelang.Node) string {
	t := w.typeOf(n.Class)
	switch n.Kind {
	case rulelang.Variable, rulelang.AnyConstant:
		return w.value(w.rule.Bound[n.Name])
	case rulelang.Constant:
		return fmt.Sprintf("m.splat(%d)", w.index[w.rule.Bound[n.Name]])
	case rulelang.FloatLiteral:
		return fmt.Sprintf("ir.ConstFloat(%s, %s)", t, floatCode(n.Float))
	case rulelang.Computed:
		return w.buildConstant(t, n.Expr)
	}
	args := make([]string, len(n.Args))
	for i, arg := range n.Args {
		args[i] = w.build(arg)
	}
	if n.Expr != nil {
		return fmt.Sprintf("m.compare(%s, %s, %s)", w.expr(n.Expr), w.flags(n), strings.Join(args, ", "))
	}
	return fmt.Sprintf("m.make(%s, %s, %s, %s)", kindOf(n), w.flags(n), t, strings.Join(args, ", "))
}

func (w *ruleWriter) buildConstant(t string, e *rulelang.Expr) string {
	switch {
	case e.Sort == rulelang.BoolSort:
		return fmt.Sprintf("ir.ConstBool(%s, %s)", t, w.expr(e))
	case e.Kind == rulelang.Number && e.Number == 0:
		return "ir.Zero(" + t + ")"
	}
	return fmt.Sprintf("ir.ConstAPInt(%s, %s)", t, w.expr(e))
}

func (w *ruleWriter) flags(n *rulelang.Node) string {
	var parts []string
	if n.Flags != 0 || len(n.Maybe) == 0 {
		parts = append(parts, flagsCode(n.Flags))
	}
	for _, maybe := range n.Maybe {
		part := flagsCode(maybe.Flag)
		if maybe.Kept && maybe.Flag&ir.FastMath != 0 {
			part += "&m.flags(0)"
		} else if maybe.Kept {
			for _, carrier := range w.rule.Carriers(maybe.Flag) {
				part += fmt.Sprintf("&m.flags(%d)", w.index[carrier])
			}
		}
		if maybe.If != nil {
			part = fmt.Sprintf("choose(%s, %s, 0)", w.expr(maybe.If), part)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "|")
}

var flagConstants = map[string]string{
	"nuw": "NUW", "nsw": "NSW", "exact": "Exact", "disjoint": "Disjoint", "nneg": "NNeg", "samesign": "SameSign",
	"fast": "FastMath", "reassoc": "Reassoc", "nnan": "NoNaNs", "ninf": "NoInfs", "nsz": "NoSignedZeros",
	"arcp": "AllowReciprocal", "contract": "Contract", "afn": "ApproxFunc",
}

func flagsCode(flags ir.Flags) string {
	names := strings.Fields(flags.String())
	for i, name := range names {
		names[i] = "ir." + flagConstants[name]
	}
	if len(names) == 0 {
		return "0"
	}
	return strings.Join(names, "|")
}

func floatCode(x float64) string {
	if x == 0 && math.Signbit(x) {
		return "negativeZero()"
	}
	return fmt.Sprint(x)
}

// expr returns the code that computes e.
func (w *ruleWriter) expr(e *rulelang.Expr) string {
	switch {
	case e.Kind == rulelang.Number || e.Kind == rulelang.Width:
		return fmt.Sprintf("number(%s, %s)", w.widthOf(e.Class), w.number(e))
	case e.Kind == rulelang.Keyword && e.Predicate.IsInt():
		return "ir." + strings.ToUpper(e.Predicate.String())
	case e.Kind == rulelang.Keyword:
		return "ir.Float" + strings.ToUpper(e.Predicate.String())
	case e.Kind == rulelang.Name && e.Sort == rulelang.ValueSort:
		return w.value(w.rule.Bound[e.Name])
	case e.Kind == rulelang.Name && e.Sort == rulelang.PredicateSort:
		return fmt.Sprintf("m.predicates[%d]", w.index[w.rule.Predicates[e.Name]])
	case e.Kind == rulelang.Name:
		return fmt.Sprintf("m.ints[%d]", w.index[w.rule.Bound[e.Name]])
	}
	if e.Name == "unary!" {
		// Code that starts with a negation is negated as a whole: && and || come in parentheses.
		if positive, ok := strings.CutPrefix(w.expr(e.Args[0]), "!"); ok {
			return positive
		}
	}
	var args []any
	for _, arg := range e.Args {
		args = append(args, w.expr(arg))
	}
	if e.Builtin.Widens != 0 {
		args = append(args, w.widthOf(e.Class))
	}
	return fmt.Sprintf(e.Builtin.Go, args...)
}

// number returns a literal or a width as an int64.
func (w *ruleWriter) number(e *rulelang.Expr) string {
	if e.Kind == rulelang.Width {
		return "int64(" + w.widthOf(e.Args[0].Class) + ")"
	}
	return fmt.Sprint(e.Number)
}
