package verify

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ir-opt/iropt/ir"
)

var fnConflicts = [...]conflict{
	{ir.AttrNoInline, ir.AttrAlwaysInline}, {ir.AttrOptNone, ir.AttrOptSize}, {ir.AttrOptNone, ir.AttrMinSize},
	{ir.AttrOptNone, ir.AttrOptDebug}, {ir.AttrOptDebug, ir.AttrOptSize}, {ir.AttrOptDebug, ir.AttrMinSize},
	{ir.AttrSanitizeRealtime, ir.AttrSanitizeRealtimeBlocking},
}

// exclusiveKeys lists groups of string attributes of which a function can have one.
var exclusiveKeys = [...][]string{
	{"aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible"},
	{"aarch64_new_za", "aarch64_in_za", "aarch64_out_za", "aarch64_inout_za", "aarch64_preserves_za", "aarch64_za_state_agnostic"},
	{"aarch64_new_zt0", "aarch64_in_zt0", "aarch64_out_zt0", "aarch64_inout_zt0", "aarch64_preserves_zt0", "aarch64_za_state_agnostic"},
}

// checkFnAttrs checks the attributes of a function or call as a whole, whatever its signature.
func (c *Checker) checkFnAttrs(set *ir.AttrSet) {
	if c.known.fnAttrs.seen(hashOf(set), set) {
		return
	}
	c.checkConflicts(set, fnConflicts[:])
	c.require(!set.Has(ir.AttrOptNone) || set.Has(ir.AttrNoInline), "optnone needs noinline")
	for _, a := range set.All() {
		if !a.Kind().FitsOn(ir.OnFunc) {
			c.failf("the attribute %s does not apply to functions", a)
		}
		c.checkAttrContents(a)
		switch a.Kind() {
		case ir.AttrAllocKind:
			c.checkAllocKind(ir.AllocKind(a.Number()))
		case ir.AttrVScaleRange:
			least, largest := a.VScaleRange()
			c.require(bits.OnesCount32(least) == 1 && bits.OnesCount32(largest) <= 1, "the bounds of vscale_range must be powers of two")
			c.require(largest == 0 || least <= largest, "the bounds of vscale_range are in the wrong order")
		case ir.AttrString:
			if !isValidText(a.Key(), a.Text()) {
				c.failf("%q is not a valid value for %q", a.Text(), a.Key())
			}
			c.checkRelatedKeys(set, a.Key())
		}
	}
}

func (c *Checker) checkAllocKind(kind ir.AllocKind) {
	const fills = ir.AllocUninitialized | ir.AllocZeroed
	action := kind & (ir.Allocates | ir.Reallocates | ir.Frees)
	c.require(bits.OnesCount8(uint8(action)) == 1, "allockind needs exactly one of alloc, realloc and free")
	c.require(action != ir.Frees || kind == action, "allockind free cannot be uninitialized, zeroed or aligned")
	c.require(kind&fills != fills, "allockind cannot be both uninitialized and zeroed")
}

func (c *Checker) checkRelatedKeys(set *ir.AttrSet, key string) {
	has := func(key string) bool { _, ok := set.Text(key); return ok }
	c.require(key != "sign-return-address-key" || has("sign-return-address"), `"sign-return-address-key" needs "sign-return-address"`)
	for _, group := range exclusiveKeys {
		if !slices.Contains(group, key) {
			continue
		}
		for _, other := range group {
			if other != key && has(other) {
				c.failf("the attributes %q and %q exclude each other", key, other)
			}
		}
	}
}

func isValidText(key, text string) bool {
	oneOf := func(choices ...string) bool { return slices.Contains(choices, text) }
	switch key {
	case "frame-pointer":
		return oneOf("all", "non-leaf", "non-leaf-no-reserve", "none", "reserved")
	case "patchable-function-prefix", "patchable-function-entry", "warn-stack-size":
		_, err := strconv.ParseUint(text, 10, 32)
		return err == nil
	case "patchable-function-entry-section", "alloc-variant-zeroed":
		return text != ""
	case "sign-return-address":
		return oneOf("none", "all", "non-leaf")
	case "sign-return-address-key":
		return oneOf("a_key", "b_key")
	case "branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack":
		return oneOf("", "true", "false")
	case "denormal-fp-math", "denormal-fp-math-f32":
		output, input, _ := strings.Cut(text, ",")
		modes := []string{"", "ieee", "preserve-sign", "positive-zero", "dynamic"}
		return slices.Contains(modes, output) && slices.Contains(modes, input)
	case "target-features":
		for feature := range strings.SplitSeq(text, ",") {
			if text != "" && !strings.HasPrefix(feature, "+") && !strings.HasPrefix(feature, "-") {
				return false
			}
		}
	}
	return true
}

// checkFnAttrsAgainst checks the function attributes that refer to parameters or to other functions.
func (c *Checker) checkFnAttrsAgainst(set *ir.AttrSet, signature *ir.Type) {
	params := signature.Params()
	if a, ok := set.Get(ir.AttrAllocSize); ok {
		size, count := a.AllocSize()
		for _, i := range [...]int{size, count} {
			c.require(i < 0 || i < len(params) && params[i].IsInt(), "allocsize must refer to integer parameters")
		}
	}
	if name, ok := set.Text("alloc-variant-zeroed"); ok && c.module.Function(name) != nil {
		variant := c.module.Function(name)
		family, hasFamily := set.Text("alloc-family")
		variantFamily, variantHasFamily := variant.Attrs().Func().Text("alloc-family")
		c.require(!hasFamily || !variantHasFamily || family == variantFamily, `"alloc-variant-zeroed" must name a function of the same "alloc-family"`)
		c.require(ir.AllocKind(variant.Attrs().Func().Number(ir.AttrAllocKind))&ir.AllocZeroed != 0,
			`"alloc-variant-zeroed" must name a function whose allockind is zeroed`)
		c.require(variant.Signature() == signature, `"alloc-variant-zeroed" must name a function of the same type`)
	}
	if text, ok := set.Text("modular-format"); ok {
		fields := strings.Split(text, ",")
		c.require(len(fields) >= 5, `"modular-format" needs at least five fields`)
		first, err := strconv.ParseUint(fields[2], 10, 32)
		c.require(err == nil && (first <= uint64(len(params)) || signature.IsVariadic() && first == uint64(len(params))+1),
			`the third field of "modular-format" must be the number of an argument`)
	}
	if text, ok := set.Text("vector-function-abi-variant"); ok {
		if match := vectorVariant().FindStringSubmatch(text); match == nil || countVectorParams(match[1]) != len(params) {
			c.failf("%q is not the name of a vector variant of this function", text)
		}
	}
}

// vectorVariant matches a name of the vector function ABI: instruction set, mask, lanes, parameters,
// the scalar function's name, and the vector function's own.
var vectorVariant = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^_ZGV(?:_LLVM_|.)[MN](?:x|0*[1-9]\d*)((?:(?:[vu]|[lRLU](?:s\d+|n?\d*))(?:a\d+)?)+)_[^(]+(?:\(.+\))?$`)
})

func countVectorParams(list string) (n int) {
	for _, letter := range list {
		if strings.ContainsRune("vulRLU", letter) {
			n++
		}
	}
	return n
}
