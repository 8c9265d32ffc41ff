package rules

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rulelang"
)

func loadRules(t *testing.T) []*rulelang.Rule {
	t.Helper()
	rules, err := rulelang.Load(os.DirFS("."))
	if err != nil || len(rules) == 0 {
		t.Fatal("no rules: ", err)
	}
	return rules
}

// An instance is a rule with all that cannot be an input of a function chosen.
type instance struct {
	rule       *rulelang.Rule
	widths     map[*rulelang.Class]int
	predicates map[string]ir.Predicate
	flags      map[*rulelang.Node]ir.Flags // beyond those that the pattern requires
	bools      map[string]bool             // the constants of type i1, which may be immediate arguments
}

func (in instance) String() string {
	var parts []string
	for _, class := range in.rule.Classes {
		if class.Source != nil {
			parts = append(parts, fmt.Sprint(in.widths[class]))
		}
	}
	return fmt.Sprintf("%s: %s\nwith widths %s, %v, %v", in.rule.Place, in.rule.Text, strings.Join(parts, " "), in.predicates, in.bools)
}

func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	copied := make(map[K]V, len(m)+1)
	maps.Copy(copied, m)
	copied[key] = value
	return copied
}

// vary returns each instance with each choice.
func vary[T any](instances []instance, choices []T, choose func(*instance, T)) (varied []instance) {
	for _, in := range instances {
		for _, choice := range choices {
			copied := in
			choose(&copied, choice)
			varied = append(varied, copied)
		}
	}
	return varied
}

// instancesOf returns a rule at all integer widths that it accepts out of those given, with every
// predicate, and with every combination of the flags that can reach the result. Other flags only make
// the pattern more often poison, which allows more.
func instancesOf(r *rulelang.Rule, widths []int) []instance {
	all := slices.DeleteFunc(typings(r, widths), func(in instance) bool { return !in.wellTyped() })
	for _, name := range slices.Sorted(maps.Keys(r.Predicates)) {
		var predicates []ir.Predicate
		for p := range ir.SLE + 1 {
			if isFloat := r.Predicates[name].Op.Opcode == ir.OpFCmp; isFloat && p.IsFloat() || !isFloat && p.IsInt() {
				predicates = append(predicates, p)
			}
		}
		all = vary(all, predicates, func(in *instance, p ir.Predicate) { in.predicates = with(in.predicates, name, p) })
	}
	for _, name := range slices.Sorted(maps.Keys(r.Bound)) {
		if n := r.Bound[name]; n.Kind == rulelang.Constant && n.Class.Domain == rulelang.Bools {
			all = vary(all, []bool{false, true}, func(in *instance, b bool) { in.bools = with(in.bools, name, b) })
		}
	}
	visible := visibleFlags(r)
	for n := range r.Pattern.Walk() {
		for flag := ir.NUW; flag <= ir.NoSignedZeros; flag <<= 1 {
			if flag != ir.Reassoc && (visible[n] &^ n.Flags).Has(flag) {
				all = vary(all, []ir.Flags{0, flag}, func(in *instance, f ir.Flags) { in.flags = with(in.flags, n, in.flags[n]|f) })
			}
		}
	}
	return all
}

func visibleFlags(r *rulelang.Rule) map[*rulelang.Node]ir.Flags {
	visible := map[*rulelang.Node]ir.Flags{}
	for n := range r.Reused() {
		visible[n] = n.AllowedFlags()
	}
	for n := range r.Result.Walk() {
		for _, maybe := range n.Maybe {
			for _, source := range keptFrom(r, maybe) {
				visible[source] |= maybe.Flag & source.AllowedFlags()
			}
		}
	}
	return visible
}

// keptFrom returns the matched operations that must have a flag for the result to get it.
func keptFrom(r *rulelang.Rule, maybe rulelang.MaybeFlag) []*rulelang.Node {
	switch {
	case !maybe.Kept:
		return nil
	case maybe.Flag&ir.FastMath != 0:
		return []*rulelang.Node{r.Pattern}
	}
	return r.Carriers(maybe.Flag)
}

func typings(r *rulelang.Rule, widths []int) []instance {
	all := []instance{{rule: r}}
	for _, class := range r.Classes {
		choices := widths
		switch {
		case class.Domain == rulelang.Bools:
			choices = []int{1}
		case class.Source == nil:
			choices = []int{64}
		case class.Domain == rulelang.Floats && slices.ContainsFunc(r.Classes, convertsFloats):
			choices = []int{16, 32, 64}
		case class.Domain == rulelang.Floats:
			choices = []int{16}
		case mentions(r, "bswap"):
			choices = []int{16, 32}
		}
		all = vary(all, choices, func(in *instance, width int) { in.widths = with(in.widths, class, width) })
	}
	return all
}

func convertsFloats(c *rulelang.Class) bool { return c.Domain == rulelang.Floats && len(c.Wider) > 0 }

// mentions reports whether a rule has an operation or builtin with one of these names.
func mentions(r *rulelang.Rule, names ...string) bool {
	for _, tree := range []*rulelang.Node{r.Pattern, r.Result} {
		for n := range tree.Walk() {
			if n.Kind == rulelang.Operation && slices.Contains(names, n.Op.Name) {
				return true
			}
		}
	}
	for e := range r.Exprs() {
		if e.Kind == rulelang.Call && slices.Contains(names, e.Name) {
			return true
		}
	}
	return false
}

// wellTyped reports whether the matcher would accept the instance's widths.
func (in instance) wellTyped() bool {
	for class, width := range in.widths {
		if slices.ContainsFunc(class.Wider, func(c *rulelang.Class) bool { return in.widths[c] <= width }) ||
			slices.ContainsFunc(class.NoNarrower, func(c *rulelang.Class) bool { return in.widths[c] < width }) {
			return false
		}
	}
	for e := range in.rule.Exprs() {
		if (e.Kind == rulelang.Number || e.Kind == rulelang.Width) && !fits(in.number(e), in.widths[e.Class]) {
			return false
		}
	}
	for _, tree := range []*rulelang.Node{in.rule.Pattern, in.rule.Result} {
		for n := range tree.Walk() {
			if n.Kind == rulelang.Operation && n.Op.Opcode == ir.OpCall && n.Op.IsOverloadedOnOperand() && in.widths[n.Class] == 1 {
				return false
			}
		}
	}
	return true
}

func (in instance) number(e *rulelang.Expr) int64 {
	if e.Kind == rulelang.Width {
		return int64(in.widths[e.Args[0].Class])
	}
	return e.Number
}

func (in instance) typeOf(m *ir.Module, class *rulelang.Class) *ir.Type {
	switch width := in.widths[class]; {
	case class.Domain != rulelang.Floats:
		return m.Int(width)
	case width == 16:
		return m.Float(apfloat.Half)
	case width == 32:
		return m.Float(apfloat.Single)
	}
	return m.Float(apfloat.Double)
}

// leaves returns the nodes of the pattern that bind a variable or constant.
func (in instance) leaves() (leaves []*rulelang.Node) {
	for n := range in.rule.Pattern.Walk() {
		if n.Kind != rulelang.Operation && in.rule.Bound[n.Name] == n && n.Kind != rulelang.Computed {
			leaves = append(leaves, n)
		}
	}
	return leaves
}
