// Package globalopt improves the globals that only this module can use.
package globalopt

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/sweep"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is globalopt.
var Pass = pipeline.ModulePass{
	Name: "globalopt",
	Doc: "Makes local variables constant that are never changed, removes the stores to those that are never read, gives " +
		"local functions the fast calling convention, resolves aliases, and removes empty constructors and unused globals.",
	Run:         run,
	UsesCallers: true,
}

func run(c *pipeline.Context, m *ir.Module) pipeline.Change {
	changes := dropEmptyConstructors(m) + resolveAliases(m) + removeUnused(m)
	index := m.IndexUses(func(g *ir.Global) bool { return g.Linkage.IsLocal() })
	for _, f := range m.Functions() {
		if !f.Linkage.IsLocal() || f.Conv != ir.ConvC {
			continue
		}
		if calls, all := index.Calls(f); all && useFastConvention(f, calls) {
			c.Count("functions made fastcc", 1)
			changes++
		}
	}
	var found []variable
	for _, g := range m.Variables() {
		if g.Linkage.IsLocal() && g.HasDefinitiveInit() {
			found = append(found, survey(g, index))
		}
	}
	edits := 0
	for _, v := range found {
		edits += v.improve(c)
	}
	if edits > 0 {
		removeUnused(m)
	}
	return pipeline.ChangedInstructions.If(changes+edits > 0)
}

func removeUnused(m *ir.Module) int {
	return len(sweep.Dead(m, func(g *ir.Global) bool { return g.Linkage.IsDiscardable() }))
}

func useFastConvention(f *ir.Function, calls []ir.Call) bool {
	if f.Signature().IsVariadic() || f.Has(ir.AttrNaked) || f.Has(ir.AttrOptNone) ||
		f.Attrs().FindParam(ir.AttrInAlloca) >= 0 || f.Attrs().FindParam(ir.AttrPreallocated) >= 0 ||
		slices.ContainsFunc(calls, ir.Call.IsMustTail) {
		return false
	}
	for b := range f.Blocks() {
		if b.MustTailCall() != nil {
			return false
		}
	}
	f.Conv, f.UnnamedAddr = ir.ConvFast, ir.GloballyUnnamed
	for _, call := range calls {
		call.SetConv(ir.ConvFast)
	}
	return true
}

// resolveAliases makes the users of an alias use the function that it is sure to stand for.
func resolveAliases(m *ir.Module) int {
	if len(m.Aliases()) == 0 {
		return 0
	}
	isFixed := func(g *ir.Global) bool { return g.IsDSOLocal() && !g.IsInterposable() }
	pinned, targets := m.Pinned(), map[*ir.Value]*ir.Value{}
	for _, alias := range m.Aliases() {
		f, ok := alias.Init().AsFunction()
		if ok && isFixed(alias) && isFixed(&f.Global) && !pinned[alias] && (f.Comdat == nil || !f.Linkage.IsLocal()) {
			targets[alias.Value()] = f.Value()
		}
	}
	m.ReplaceConstants(targets)
	return len(targets)
}

// dropEmptyConstructors removes from llvm.global_ctors the functions that just return.
func dropEmptyConstructors(m *ir.Module) int {
	list := m.Lookup("llvm.global_ctors")
	if list == nil || list.Init() == nil || list.Init().Op() != ir.OpAggregate {
		return 0
	}
	kept := slices.DeleteFunc(list.Init().AppendOperands(nil), func(entry *ir.Value) bool {
		if entry.Elem(1) == nil {
			return false
		}
		f, ok := entry.Elem(1).AsFunction()
		return ok && f.HasExactDefinition() && f.Prologue == nil && f.Entry().First().Op() == ir.OpRet
	})
	dropped := list.Init().NumOperands() - len(kept)
	list.SetInit(ir.ConstAggregate(ir.ArrayOf(list.ValueType().Elem(), uint64(len(kept))), kept...))
	return dropped
}
