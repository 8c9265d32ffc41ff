package looputil

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// ID returns the !llvm.loop node that all back edges of l have, or nil.
func ID(l *cfg.Loop) (id *ir.Metadata) {
	for latch := range l.Latches() {
		own := latch.Terminator().Metadata(ir.MDLoop)
		if own == nil || id != nil && own != id || own.NumOperands() == 0 || own.Operand(0) != own {
			return nil
		}
		id = own
	}
	return id
}

// SetID puts a !llvm.loop node, or none, on all back edges of l.
func SetID(l *cfg.Loop, id *ir.Metadata) {
	for latch := range l.Latches() {
		latch.Terminator().SetMetadata(ir.MDLoop, id)
	}
}

func properties(l *cfg.Loop) []*ir.Metadata {
	if id := ID(l); id != nil {
		return id.Operands()[1:]
	}
	return nil
}

// hintName returns the string that a property starts with. A source location has none.
func hintName(property *ir.Metadata) string {
	if property == nil || !property.IsNode() || property.NumOperands() == 0 || property.Operand(0) == nil {
		return ""
	}
	return property.Operand(0).Text()
}

// Hint returns l's property of a name such as "llvm.loop.unroll.count", or nil.
func Hint(l *cfg.Loop, name string) *ir.Metadata {
	for _, property := range properties(l) {
		if hintName(property) == name {
			return property
		}
	}
	return nil
}

// IntHint returns the number that a property of l gives.
func IntHint(l *cfg.Loop, name string) (n uint64, ok bool) {
	if hint := Hint(l, name); hint != nil && hint.NumOperands() > 1 && hint.Operand(1) != nil {
		return hint.Operand(1).Uint64()
	}
	return 0, false
}

// HasHint reports whether l has a property, and has not set it to false.
func HasHint(l *cfg.Loop, name string) bool {
	if n, ok := IntHint(l, name); ok {
		return n != 0
	}
	return Hint(l, name) != nil
}

// WithHint returns a new ID with the properties of l, and one more that has no value. The properties
// whose names start with the prefix replaced are dropped.
func WithHint(l *cfg.Loop, replaced, name string) *ir.Metadata {
	m := l.Header().Function().Module()
	kept := slices.DeleteFunc(slices.Clone(properties(l)), func(property *ir.Metadata) bool {
		return strings.HasPrefix(hintName(property), replaced)
	})
	return m.NewSelfNamed(append(kept, m.MDTuple(m.MDString(name)))...)
}

// OnlyForced reports whether l allows only the transformations that its hints ask for.
func OnlyForced(l *cfg.Loop) bool { return HasHint(l, "llvm.loop.disable_nonforced") }

// MustProgress reports whether it is undefined for l to run forever without an effect. That says
// nothing of the loops inside it.
func MustProgress(l *cfg.Loop) bool {
	return l.Header().Function().Has(ir.AttrMustProgress) || HasHint(l, "llvm.loop.mustprogress")
}
