// Package constmerge merges constant global variables that have the same contents.
package constmerge

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is constmerge.
var Pass = pipeline.ModulePass{
	Name:        "constmerge",
	Doc:         "Replaces a local constant whose address means nothing by an earlier one with the same contents.",
	Run:         run,
	UsesCallers: true,
}

type contents struct {
	init    *ir.Value
	pointer *ir.Type
}

func run(c *pipeline.Context, m *ir.Module) pipeline.Change {
	pinned, first := m.Pinned(), map[contents]*ir.Global{}
	replacements := map[*ir.Value]*ir.Value{}
	var merged []*ir.Global
	for _, g := range m.Variables() {
		if !isMergeable(g) || pinned[g] {
			continue
		}
		key := contents{g.Init(), g.Value().Type()}
		kept := first[key]
		if kept == nil {
			first[key] = g
			continue
		}
		if !g.Linkage.IsLocal() || g.UnnamedAddr != ir.GloballyUnnamed {
			continue
		}
		if g.Align != 0 || kept.Align != 0 {
			kept.Align = max(g.Value().KnownAlign(), kept.Value().KnownAlign())
		}
		for _, description := range g.Value().Attachments() {
			kept.AddMetadata(ir.MDDbg, description)
		}
		replacements[g.Value()], merged = kept.Value(), append(merged, g)
	}
	m.ReplaceConstants(replacements)
	m.Remove(merged...)
	c.Count("constants merged", len(merged))
	return pipeline.ChangedInstructions.If(len(merged) > 0)
}

func isMergeable(g *ir.Global) bool {
	for kind := range g.Value().Attachments() {
		if kind != ir.MDDbg {
			return false
		}
	}
	return g.Constant && g.HasDefinitiveInit() && g.HasExactDefinition() && g.ThreadLocal == ir.NotThreadLocal &&
		g.Section == "" && g.Partition == "" && g.Comdat == nil && g.Sanitizers == 0 && g.VariableAttrs() == nil &&
		!strings.HasPrefix(g.Name(), "llvm.")
}
