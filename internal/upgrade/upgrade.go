// Package upgrade rewrites what older versions of LLVM wrote, and LLVM 22 still reads, into today's
// form. The readers call it. What is too malformed to upgrade is left for the verifier to refuse.
package upgrade

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
)

// Module upgrades all but debug info and access tags. It looks into function bodies only if a
// declaration is out of date.
func Module(m *ir.Module) {
	upgradeIntrinsics(m)
	upgradeModuleFlags(m)
	upgradeKernelAnnotations(m)
	for _, g := range m.Variables() {
		if strings.HasPrefix(g.Section, "__DATA, __objc_catlist") {
			g.Section = strings.ReplaceAll(g.Section, " ", "")
		}
	}
}

// AccessTag returns a !tbaa node in the form of a base type, an access type and an offset. The
// oldest form was the scalar type alone.
func AccessTag(m *ir.Module, tag *ir.Metadata) *ir.Metadata {
	if tag.NumOperands() == 0 || tag.NumOperands() >= 3 && tag.Operand(0).IsNode() {
		return tag
	}
	zero := ir.MDConst(ir.Zero(m.Int(64)))
	if tag.NumOperands() == 3 { // the third says that the memory is constant
		scalar := m.MDTuple(tag.Operand(0), tag.Operand(1))
		return m.MDTuple(scalar, scalar, zero, tag.Operand(2))
	}
	return m.MDTuple(tag, tag, zero)
}

// ShuffleMask returns the mask of a shufflevector with poison in place of undef.
func ShuffleMask(mask *ir.Value) *ir.Value {
	if !mask.ContainsUndef() {
		return mask
	}
	return ir.MapLanes(mask.Type(), mask, nil, func(lane, _ *ir.Value) *ir.Value {
		if lane.IsUndefOrPoison() {
			return ir.Poison(lane.Type())
		}
		return lane
	})
}

// How the linker merges two module flags of one name.
const (
	mergeError    = 1
	mergeOverride = 4
	mergeMax      = 7
	mergeMin      = 8
)

func upgradeModuleFlags(m *ir.Module) {
	const list = "llvm.module.flags"
	number := func(width int, x uint64) *ir.Metadata { return ir.MDConst(ir.ConstUint(m.Int(width), x)) }
	flag := func(behavior uint64, name string, value *ir.Metadata) *ir.Metadata {
		return m.MDTuple(number(32, behavior), m.MDString(name), value)
	}
	flags, swift := m.NamedNodes(list), uint64(0)
	for i, old := range flags {
		behavior, ok := old.Operand(0).Uint64()
		if !ok || old.NumOperands() != 3 {
			continue
		}
		switch name, value := old.Operand(1).Text(), old.Operand(2); {
		case name == "PIC Level" && (behavior == mergeError || behavior == mergeMax),
			behavior == mergeError && (name == "branch-target-enforcement" || strings.HasPrefix(name, "sign-return-address")):
			flags[i] = flag(mergeMin, name, value)
		case name == "PIE Level" && behavior == mergeError:
			flags[i] = flag(mergeMax, name, value)
		case name == "amdgpu_code_object_version":
			flags[i] = flag(behavior, "amdhsa_code_object_version", value)
		case name == "Objective-C Image Info Section" && strings.Contains(value.Text(), " "):
			flags[i] = flag(behavior, name, m.MDString(strings.ReplaceAll(value.Text(), " ", "")))
		case name == "Objective-C Garbage Collection":
			if packed, ok := value.Uint64(); ok && value.Const().Type() != m.Int(8) { // Swift kept its versions in the upper bytes
				flags[i], swift = flag(mergeError, name, number(8, packed)), packed>>8
			}
		}
	}
	hasFlag := func(name string) bool {
		return slices.ContainsFunc(flags, func(n *ir.Metadata) bool { return n.Operand(1).Text() == name })
	}
	if hasFlag("Objective-C Image Info Version") && !hasFlag("Objective-C Class Properties") {
		m.AddNamedNodes(list, flag(mergeOverride, "Objective-C Class Properties", number(32, 0)))
	}
	if swift != 0 {
		m.AddNamedNodes(list, flag(mergeError, "Swift ABI Version", number(32, swift&0xff)),
			flag(mergeError, "Swift Major Version", number(8, swift>>16)), flag(mergeError, "Swift Minor Version", number(8, swift>>8)))
	}
}
