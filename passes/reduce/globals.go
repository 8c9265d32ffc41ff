package reduce

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// Extract cuts m down to some of its functions and what they refer to. Variables keep their
// initializers. Other functions keep their bodies if deep is set, and otherwise become declarations.
func Extract(m *ir.Module, functions []*ir.Function, deep bool) {
	var roots []*ir.Global
	for _, f := range functions {
		roots = append(roots, &f.Global)
	}
	if !deep {
		declareAliases(m, func() bool { return true })
		for _, f := range m.Functions() {
			if !f.IsDeclaration() && !slices.Contains(functions, f) {
				f.DeleteBody()
			}
		}
		m.Thaw()
	}
	keepReachable(m, roots)
}

// A referenceWalk finds the globals that others refer to. It visits each constant once.
type referenceWalk struct {
	seen  map[*ir.Value]bool
	found func(*ir.Global)
}

func (w referenceWalk) global(g *ir.Global) {
	for c := range g.Constants() {
		w.constant(c)
	}
	if f, ok := g.Value().AsFunction(); ok {
		for v := range f.Instrs() {
			for _, operand := range v.Operands() {
				w.constant(operand)
			}
		}
	}
}

func (w referenceWalk) constant(c *ir.Value) {
	if g, ok := c.AsGlobal(); ok {
		w.found(g)
	} else if f, _, ok := c.AsBlockAddress(); ok {
		w.found(&f.Global)
	} else if c.ContainsAddress() && !w.seen[c] {
		w.seen[c] = true
		for _, operand := range c.Operands() {
			w.constant(operand) // the reader limits how deep constants are
		}
	}
}

func keepReachable(m *ir.Module, roots []*ir.Global) {
	reached, work := map[*ir.Global]bool{}, []*ir.Global{}
	walk := referenceWalk{map[*ir.Value]bool{}, func(g *ir.Global) {
		if !reached[g] {
			reached[g], work = true, append(work, g)
		}
	}}
	for _, g := range roots {
		walk.found(g)
	}
	for i := 0; i < len(work); i++ {
		walk.global(work[i])
	}
	m.Remove(slices.DeleteFunc(slices.Collect(m.Globals()), func(g *ir.Global) bool { return reached[g] })...)
}

// removeUnreachableGlobals removes, as one edit, all that a program's main cannot reach. That keeps
// its behavior, so it is the one large step that a test which runs the program is likely to accept.
func removeUnreachableGlobals(m *ir.Module, pick picker) {
	main := m.Function("main")
	if main == nil || main.IsDeclaration() || !pick() {
		return
	}
	roots := []*ir.Global{&main.Global}
	for _, g := range m.Variables() {
		if g.Linkage == ir.Appending { // constructors, and the lists of what must stay
			roots = append(roots, g)
		}
	}
	keepReachable(m, roots)
}

func removeUnusedGlobals(m *ir.Module, pick picker) {
	used, seen := map[*ir.Global]bool{}, map[*ir.Value]bool{}
	for user := range m.Globals() {
		referenceWalk{seen, func(g *ir.Global) { used[g] = used[g] || g != user }}.global(user)
	}
	m.Remove(picked(m.Globals(), pick, func(g *ir.Global) bool { return !used[g] })...)
}

// declareAliases replaces aliases and ifuncs by declarations, which frees their targets to lose their definitions.
func declareAliases(m *ir.Module, pick picker) {
	aliases := picked(m.Globals(), pick, isAliasOrIFunc)
	replacements := map[*ir.Value]*ir.Value{}
	for _, alias := range aliases {
		name, t, space := alias.Name(), alias.ValueType(), alias.Value().Type().AddrSpace()
		alias.SetName("")
		var declared *ir.Global
		if t.Kind() == ir.FuncType {
			declared = &ir.NewFunction(name, t, space).Global
		} else {
			declared = ir.NewGlobal(ir.OpVariable, name, t, space)
			declared.ThreadLocal = alias.ThreadLocal
		}
		m.Add(declared)
		replacements[alias.Value()] = declared.Value()
	}
	m.ReplaceConstants(replacements)
	m.Remove(aliases...)
}

func isAliasOrIFunc(g *ir.Global) bool {
	return g.Value().Op() != ir.OpFunction && g.Value().Op() != ir.OpVariable
}

// aliased returns the globals that must stay defined.
func aliased(m *ir.Module) map[*ir.Global]bool {
	targets := map[*ir.Global]bool{}
	walk := referenceWalk{map[*ir.Value]bool{}, func(g *ir.Global) { targets[g] = true }}
	for _, alias := range slices.Concat(m.Aliases(), m.IFuncs()) {
		walk.global(alias)
	}
	return targets
}

func removeBodies(m *ir.Module, pick picker) {
	keep := aliased(m)
	for _, f := range m.Functions() {
		if !f.IsDeclaration() && !keep[&f.Global] && pick() {
			f.DeleteBody()
		}
	}
}

func removeInitializers(m *ir.Module, pick picker) {
	keep := aliased(m)
	for _, g := range m.Variables() {
		if !g.IsDeclaration() && !keep[g] && g.Linkage != ir.Appending && pick() {
			g.SetInit(nil)
			g.Linkage, g.Comdat = ir.External, nil
		}
	}
}

// zeroElements serves where a variable must stay defined, as in a program that is run.
func zeroElements(m *ir.Module, pick picker) {
	for _, g := range m.Variables() {
		init := g.Init()
		switch {
		case init == nil || init == zero(init.Type()):
		case init.Type().IsAggregate() && init.NumOperands() > 0:
			elements := init.AppendOperands(nil)
			for i, element := range elements {
				if element != zero(element.Type()) && pick() {
					elements[i] = zero(element.Type())
				}
			}
			g.SetInit(ir.ConstAggregate(init.Type(), elements...))
		case pick():
			g.SetInit(zero(init.Type()))
		}
	}
}

func removeProperties(m *ir.Module, pick picker) {
	for g := range m.Globals() {
		reset(&g.Linkage, pick)
		reset(&g.Visibility, pick)
		reset(&g.DLLStorage, pick)
		reset(&g.ThreadLocal, pick)
		reset(&g.UnnamedAddr, pick)
		reset(&g.DSOLocal, pick)
		reset(&g.ExternallyInitialized, pick)
		reset(&g.Sanitizers, pick)
		reset(&g.CodeModel, pick)
		reset(&g.Align, pick)
		reset(&g.Section, pick)
		reset(&g.Partition, pick)
		reset(&g.Comdat, pick)
	}
	calls := directCalls(m)
	for _, f := range m.Functions() {
		reset(&f.GC, pick)
		reset(&f.Personality, pick)
		reset(&f.Prefix, pick)
		reset(&f.Prologue, pick)
		if f.Conv != 0 && pick() {
			f.Conv = 0
			for _, call := range calls[f] {
				call.SetConv(0)
			}
		}
	}
}

func removeHeader(m *ir.Module, pick picker) {
	reset(&m.SourceFilename, pick)
	reset(&m.Asm, pick)
	// With a triple, the reader would supply a layout again.
	if m.Triple == "" && m.Layout().String() != "" && pick() {
		m.SetLayout(ir.NewModule().Layout())
	}
	reset(&m.Triple, pick)
}
