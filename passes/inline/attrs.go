package inline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/ir"
)

// attrRules knows how the function attributes of a caller and a callee combine. A module has few
// distinct sets, so each pair is worked out once.
type attrRules struct {
	pairs map[[2]*ir.AttrSet]combination
}

type combination struct {
	compatible bool
	merged     *ir.AttrSet // the caller's, after inlining
}

func (r *attrRules) combine(caller, callee *ir.Function) combination {
	pair := [2]*ir.AttrSet{caller.Attrs().Func(), callee.Attrs().Func()}
	c, known := r.pairs[pair]
	if !known {
		if r.pairs == nil {
			r.pairs = map[[2]*ir.AttrSet]combination{}
		}
		c = combination{compatible(pair[0], pair[1]), merged(caller.Module(), pair[0], pair[1])}
		r.pairs[pair] = c
	}
	return c
}

func (r *attrRules) compatible(caller, callee *ir.Function) bool {
	return r.combine(caller, callee).compatible
}

// merge gives the caller what it needs in order to hold the callee's body.
func (r *attrRules) merge(caller, callee *ir.Function) {
	if set := r.combine(caller, callee).merged; set != caller.Attrs().Func() {
		caller.SetAttrs(caller.Attrs().WithSet(caller.Module(), ir.OnFunc, set))
	}
	if caller.Personality == nil {
		caller.Personality = callee.Personality
	}
}

var (
	mustBeEqual = []ir.AttrKind{
		ir.AttrSanitizeAddress, ir.AttrSanitizeThread, ir.AttrSanitizeType, ir.AttrSanitizeMemory, ir.AttrSanitizeHWAddress,
		ir.AttrSanitizeMemTag, ir.AttrSanitizeNumericalStability, ir.AttrSanitizeRealtime, ir.AttrSanitizeRealtimeBlocking,
		ir.AttrSanitizeAllocToken, ir.AttrSafeStack, ir.AttrShadowCallStack, ir.AttrNoProfile,
	}
	mustBeEqualKeys = []string{
		"target-cpu", "denormal-fp-math", "denormal-fp-math-f32", "use-sample-profile",
		"sign-return-address", "sign-return-address-key", "branch-protection-pauth-lr",
	}
	// Promises that the caller keeps only if the callee makes them too.
	promiseKeys = []string{"less-precise-fpmad", "no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math"}
	// Demands of the callee that become the caller's.
	demands    = []ir.AttrKind{ir.AttrNoImplicitFloat, ir.AttrSpeculativeLoadHardening, ir.AttrNullPointerIsValid}
	demandKeys = []string{"no-jump-tables", "probe-stack", "stack-probe-size"}
	protectors = []ir.AttrKind{ir.AttrStackProtectReq, ir.AttrStackProtectStrong, ir.AttrStackProtect} // strongest first
)

func text(set *ir.AttrSet, key string) string {
	value, _ := set.Text(key)
	return value
}

func compatible(caller, callee *ir.AttrSet) bool {
	if slices.ContainsFunc(mustBeEqual, func(k ir.AttrKind) bool { return caller.Has(k) != callee.Has(k) }) ||
		slices.ContainsFunc(mustBeEqualKeys, func(key string) bool { return text(caller, key) != text(callee, key) }) ||
		callee.Has(ir.AttrNullPointerIsValid) && !caller.Has(ir.AttrNullPointerIsValid) {
		return false
	}
	// A processor's streaming mode, and who saves its matrix state, are decided at calls.
	return hasAllKeys(caller, callee, "no-builtin") && hasAllKeys(caller, callee, "aarch64_") && hasAllKeys(callee, caller, "aarch64_pstate_sm") &&
		featuresAllow(text(caller, "target-features"), text(callee, "target-features"))
}

// hasAllKeys reports whether set has each key of other that starts with prefix.
func hasAllKeys(set, other *ir.AttrSet, prefix string) bool {
	for _, a := range other.All() {
		if strings.HasPrefix(a.Key(), prefix) {
			if _, has := set.Text(a.Key()); !has {
				return false
			}
		}
	}
	return true
}

// featuresAllow reports whether the caller has all that the callee turns on, and both turn off the same.
func featuresAllow(caller, callee string) bool {
	have, needed := strings.Split(caller, ","), strings.Split(callee, ",")
	return !slices.ContainsFunc(needed, func(feature string) bool { return feature != "" && !slices.Contains(have, feature) }) &&
		!slices.ContainsFunc(have, func(feature string) bool { return strings.HasPrefix(feature, "-") && !slices.Contains(needed, feature) })
}

func merged(m *ir.Module, caller, callee *ir.AttrSet) *ir.AttrSet {
	const vectorWidth = "min-legal-vector-width"
	set := caller.Filter(m, func(a ir.Attr) bool {
		_, calleeHas := callee.Text(a.Key())
		switch {
		case a.Kind() == ir.AttrMustProgress:
			return callee.Has(ir.AttrMustProgress) || callee.Has(ir.AttrWillReturn)
		case slices.Contains(promiseKeys, a.Key()):
			return text(callee, a.Key()) == a.Text()
		}
		return a.Key() != vectorWidth || calleeHas
	})
	for _, a := range callee.All() {
		own, has := set.Text(a.Key())
		if slices.Contains(demands, a.Kind()) || slices.Contains(demandKeys, a.Key()) && !has ||
			a.Key() == vectorWidth && has && number(a.Text()) > number(own) {
			set = set.With(m, a)
		}
	}
	if theirs, ours := slices.IndexFunc(protectors, callee.Has), slices.IndexFunc(protectors, set.Has); theirs >= 0 && theirs < ours {
		set = set.Without(m, protectors...).With(m, protectors[theirs].Attr())
	}
	return set
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
