package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rulelang"
)

// The decision tree switches on the kind of the root and then on that of its first operand, and tests
// the kind of the second before it calls a rule. A rule whose root commutes is there in both orders.

// An attempt is one order of a rule's operands. An empty kind is any.
type attempt struct {
	rule          *rulelang.Rule
	swap          int
	first, second string
}

// kindOf returns the name of the constant that rules.kindOf gives for what matches n, or "".
func kindOf(n *rulelang.Node) string {
	switch {
	case n.Kind == rulelang.Operation:
		return "is" + identifier(n.Op.Name)
	case n.IsConstant():
		return "isConstant"
	}
	return ""
}

// identifier turns add-self/or into AddSelfOr.
func identifier(name string) string {
	var b strings.Builder
	for _, word := range strings.FieldsFunc(strings.ReplaceAll(name, "/-", "/minus-"), func(r rune) bool { return strings.ContainsRune("-/.", r) }) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return b.String()
}

// commutes reports whether both orders of n's operands are worth trying. Constants are on the right
// before rules are tried.
func commutes(n *rulelang.Node) bool {
	return n.Op.Commutes() && !n.Args[1].IsConstant()
}

func attemptsOf(r *rulelang.Rule) []attempt {
	a := attempt{rule: r, first: kindOf(r.Pattern.Args[0])}
	if len(r.Pattern.Args) > 1 {
		a.second = kindOf(r.Pattern.Args[1])
	}
	if commutes(r.Pattern) {
		return []attempt{a, {r, 1, a.second, a.first}}
	}
	return []attempt{a}
}

func writeDispatch(out *code, rules []*rulelang.Rule) {
	writeKinds(out, rules)
	var roots []string
	attempts := map[string][]attempt{}
	for _, r := range rules {
		root := r.Pattern.Op.Name
		if attempts[root] == nil {
			roots = append(roots, root)
		}
		attempts[root] = append(attempts[root], attemptsOf(r)...)
	}
	out.line("\nfunc (m *Matcher) dispatch(v *ir.Value) bool {\nswitch kindOf(v) {")
	for _, root := range roots {
		out.line("case is%s:\nreturn m.on%[1]s(v)", identifier(root))
	}
	out.line("}\nreturn false\n}")
	for _, root := range roots {
		writeRoot(out, root, attempts[root])
	}
	out.line("\n// byName finds a rule for the tests.\nfunc byName(name string) func(*Matcher, *ir.Value, int) bool {\nswitch name {")
	for _, r := range rules {
		out.line("case %q:\nreturn (*Matcher).try%s", r.Name, identifier(r.Name))
	}
	out.line("}\nreturn nil\n}")
}

func writeKinds(out *code, rules []*rulelang.Rule) {
	var kinds []string
	for _, r := range rules {
		for _, tree := range []*rulelang.Node{r.Pattern, r.Result} {
			for n := range tree.Walk() {
				if n.Kind != rulelang.Operation {
					continue
				}
				value := fmt.Sprint(int(n.Op.Opcode))
				if n.Op.Opcode == ir.OpCall {
					value = fmt.Sprintf("firstIntrinsic + %d", n.Op.Intrinsic)
				}
				kinds = append(kinds, kindOf(n)+" kind = "+value)
			}
		}
	}
	slices.Sort(kinds)
	out.line("\nconst (\n%s\n)", strings.Join(slices.Compact(kinds), "\n"))
}

func writeRoot(out *code, root string, attempts []attempt) {
	out.line("\nfunc (m *Matcher) on%s(v *ir.Value) bool {", identifier(root))
	if slices.ContainsFunc(attempts, func(a attempt) bool { return a.second != "" }) {
		out.line("second := kindOf(v.Operand(1))")
	}
	var firsts []string
	for _, a := range attempts {
		if a.first != "" && !slices.Contains(firsts, a.first) {
			firsts = append(firsts, a.first)
		}
	}
	if len(firsts) > 0 {
		out.line("switch kindOf(v.Operand(0)) {")
		for _, first := range firsts {
			out.line("case %s:\nreturn %s", first, alternatives(attempts, first))
		}
		out.line("}")
	}
	out.line("return %s\n}", alternatives(attempts, ""))
}

// alternatives returns the code that tries, in order, the rules that suit one kind of first operand.
func alternatives(attempts []attempt, first string) string {
	var calls []string
	for _, a := range attempts {
		if a.first != "" && a.first != first {
			continue
		}
		call := fmt.Sprintf("m.try%s(v, %d)", identifier(a.rule.Name), a.swap)
		if a.second != "" {
			call = "second == " + a.second + " && " + call
		}
		calls = append(calls, call)
	}
	if len(calls) == 0 {
		return "false"
	}
	return strings.Join(calls, " ||\n")
}
