// Package inferattrs gives the declarations of library functions the attributes that are known of them.
package inferattrs

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is inferattrs.
var Pass = pipeline.ModulePass{
	Name:        "inferattrs",
	Doc:         "Adds to the declarations of the target's C and C++ library what those functions are known to read, write and capture.",
	Run:         run,
	UsesCallers: true,
}

func run(c *pipeline.Context, m *ir.Module) (change pipeline.Change) {
	library := c.Target().Library
	for _, f := range m.Functions() {
		if !f.IsDeclaration() || f.Has(ir.AttrOptNone) || f.Has(ir.AttrNoBuiltin) {
			continue
		}
		known := library.Lookup(f)
		if known == nil || !library.Has(f, known.Name) { // -fno-builtin marks declarations too
			continue
		}
		attrs := f.Attrs()
		for place, set := range known.Attrs(m).All() {
			attrs = attrs.WithSet(m, place, combine(m, attrs.At(place), set))
		}
		if attrs != f.Attrs() {
			f.SetAttrs(attrs)
			c.Count("declarations annotated", 1)
			change = pipeline.ChangedInstructions
		}
	}
	return change
}

// combine adds what is known to what the declaration says, which wins where they would conflict.
func combine(m *ir.Module, declared, known *ir.AttrSet) *ir.AttrSet {
	if declared.Access() != ir.Mod|ir.Ref || declared.Has(ir.AttrWritable) {
		known = known.Without(m, ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly)
	}
	if declared.Has(ir.AttrHot) {
		known = known.Without(m, ir.AttrCold)
	}
	combined := known.With(m, declared.All()...)
	if memory := declared.Memory() & known.Memory(); memory != ir.AnyMemory {
		combined = combined.With(m, memory.Attr())
	}
	return combined
}
