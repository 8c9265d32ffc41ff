package linkage

import (
	"path"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Internalize is internalize.
var Internalize = pipeline.ModulePass{
	Name:    "internalize",
	Doc:     "Gives internal linkage to every definition that is not listed as public, for a module that is a whole program.",
	Options: []pipeline.Setting{public},
	Run:     internalize,
}

var public = &pipeline.Option[[]string]{
	Param: "preserve-gv", Flag: "internalize-public-api-list", Doc: "The names that stay visible; * and ? are wildcards.",
}

// neededByCodegen are symbols that the code generator may add references to.
var neededByCodegen = []string{"__stack_chk_fail", "__stack_chk_guard", "__ssp_canary_word"}

func internalize(c *pipeline.Context, m *ir.Module) (change pipeline.Change) {
	patterns, pinned := append(slices.Clone(public.Get(c)), neededByCodegen...), m.Pinned()
	stays := func(g *ir.Global) bool {
		return g.IsDeclaration() || g.Linkage == ir.AvailableExternally || g.DLLStorage == ir.DLLExport || g.ExternallyInitialized ||
			g.Linkage == ir.Appending || pinned[g] || strings.HasPrefix(g.Name(), "llvm.") ||
			slices.ContainsFunc(patterns, func(pattern string) bool {
				matched, _ := path.Match(pattern, g.Name())
				return matched || pattern == g.Name()
			})
	}
	members, visible := map[*ir.Comdat]int{}, map[*ir.Comdat]bool{}
	for g := range m.Globals() {
		if g.Comdat != nil {
			members[g.Comdat]++
			visible[g.Comdat] = visible[g.Comdat] || !g.Linkage.IsLocal() && stays(g)
		}
	}
	for g := range m.Globals() {
		if g.Linkage.IsLocal() || visible[g.Comdat] || stays(g) {
			continue
		}
		if members[g.Comdat] == 1 {
			g.Comdat = nil
		} else if g.Comdat != nil && !strings.HasPrefix(m.Triple, "wasm") {
			g.Comdat.Selection = ir.SelectNoDeduplicate // the group still stays or goes as one
		}
		g.MakeLocal(ir.Internal)
		c.Count("globals internalized", 1)
		change = pipeline.ChangedInstructions
	}
	return change
}
