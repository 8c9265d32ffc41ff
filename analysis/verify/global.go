package verify

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/target"
)

// isDefinedElsewhere reports whether the linker gets no definition of g from this module.
func isDefinedElsewhere(g *ir.Global) bool {
	return g.IsDeclaration() || g.Linkage == ir.AvailableExternally
}

// checkSymbol has the rules for all four kinds of global.
func (c *Checker) checkSymbol(g *ir.Global) {
	c.at = g.Value()
	if g.IsDeclaration() {
		c.require(g.Linkage == ir.External || g.Linkage == ir.ExternWeak, "a declaration must be external or extern_weak")
	} else {
		c.require(g.Linkage != ir.ExternWeak, "a definition cannot be extern_weak")
	}
	c.require(g.Linkage != ir.Appending || g.Value().Op() == ir.OpVariable && g.ValueType().IsArray(), "only an array variable can be appending")
	c.require(!g.Linkage.IsLocal() || g.Visibility == ir.DefaultVisibility && g.DLLStorage == ir.NoDLLStorage,
		"a local global cannot have a visibility or a DLL storage class")
	c.checkAlign(g.Align)
	switch g.DLLStorage {
	case ir.DLLExport:
		c.require(g.Visibility != ir.Hidden, "a dllexport global cannot be hidden")
	case ir.DLLImport:
		c.require(g.Visibility == ir.DefaultVisibility && !g.DSOLocal, "a dllimport global cannot be hidden, protected or dso_local")
		c.require(isDefinedElsewhere(g), "a dllimport global cannot be defined here")
	}
	if g.Comdat != nil {
		c.require(!isDefinedElsewhere(g), "a declaration cannot be in a comdat")
		key := c.module.Lookup(g.Comdat.Name())
		c.require(c.triple.Format != target.COFF || key == nil || key.Linkage != ir.Private, "in COFF the global that names a comdat cannot be private")
	}
	for kind, n := range g.Value().Attachments() {
		c.checkGlobalAttachment(g, kind, n)
	}
	c.followAttachments(g.Value())
}

func (c *Checker) checkGlobalAttachment(g *ir.Global, kind ir.MDKind, n *ir.Metadata) {
	switch kind {
	case ir.MDAssociated, ir.MDImplicitRef:
		other := n.Operand(0).Const()
		c.requireOf(n, n.NumOperands() == 1 && other != nil && other.Type().IsPointer(), "!associated and !implicit.ref must hold one pointer")
		c.requireOf(n, other.StripCastsAndAliases() != g.Value(), "a global cannot be associated with, or implicitly refer to, itself")
		c.require(kind != ir.MDImplicitRef || !g.IsDeclaration(), "a declaration cannot have !implicit.ref")
	case ir.MDAbsoluteSymbol:
		c.checkRanges(n, kind, c.module.Int(g.Value().Type().Width()))
	}
}

func (c *Checker) checkVariable(g *ir.Global) {
	c.checkSymbol(g)
	t, init := g.ValueType(), g.Init()
	if !ir.ArrayType.CanHold(t) {
		c.failf("a global variable cannot have type %s", t)
	}
	c.require(!t.IsScalable(), "a global variable cannot be scalable")
	c.require(c.usesOf(t)&inGlobal != 0, "this target type cannot be in a global variable")
	if init != nil {
		c.require(init.Type() == t, "the initializer does not have the variable's type")
		c.require(t.IsSized(), "an initializer must have a size")
		c.checkConstant(init)
	}
	if g.Linkage == ir.Common {
		c.require(init.IsZero() && !g.Constant && g.Comdat == nil, "a common variable must be zero, not constant and in no comdat")
	}
	if kind := specialArrayOf(g); kind != notSpecial {
		c.require(init == nil || g.Linkage == ir.Appending, "this variable must be appending")
		if t.IsArray() {
			c.checkSpecialArray(kind, t.Elem(), init)
		}
	}
}

// A specialArray is a variable through which a module talks to the linker.
type specialArray uint8

const (
	notSpecial specialArray = iota
	structorList
	usedList
)

func specialArrayOf(g *ir.Global) specialArray {
	switch g.Name() {
	case "llvm.global_ctors", "llvm.global_dtors":
		return structorList
	case "llvm.used", "llvm.compiler.used":
		return usedList
	}
	return notSpecial
}

func (c *Checker) checkSpecialArray(kind specialArray, elem *ir.Type, init *ir.Value) {
	m := c.module
	if kind == structorList {
		c.require(elem.IsStruct() && elem.Len() == 3 && elem.ElemAt(0) == m.Int(32) &&
			elem.ElemAt(1) == m.PtrIn(m.Layout().ProgramAddrSpace()) && elem.ElemAt(2).IsPointer(),
			"each element must be a priority, a function and a pointer: { i32, ptr, ptr }")
		return
	}
	c.require(elem.IsPointer(), "the elements must be pointers")
	if init == nil {
		return
	}
	c.require(init.Op() == ir.OpAggregate, "the initializer must list globals")
	for _, member := range init.Operands() {
		member = member.StripCasts()
		c.require(member.IsGlobal() && member.Op() != ir.OpIFunc && member.Name() != "", "each element must be a named variable, function or alias")
	}
}

func (c *Checker) checkIndirectSymbol(g *ir.Global) {
	c.at = g.Value()
	c.require(g.Init() != nil, "an alias or ifunc must refer to something")
	c.require(g.Linkage != ir.Common, "an alias or ifunc cannot have common linkage")
	c.checkSymbol(g)
	c.require(g.Init().Type() == g.Value().Type(), "an alias or ifunc must be in the address space of what it refers to")
	c.checkConstant(g.Init())
}

func (c *Checker) checkIFunc(g *ir.Global) {
	c.checkIndirectSymbol(g)
	c.require(g.Value().Metadata(ir.MDDbg) == nil && g.Value().Metadata(ir.MDProf) == nil, "an ifunc cannot have !dbg or !prof")
	resolver, ok := g.Init().StripCastsAndAliases().AsFunction()
	c.require(ok && !isDefinedElsewhere(&resolver.Global) && resolver.Signature().Result().IsPointer(),
		"the resolver must be a function that is defined here and returns a pointer")
}

// checkAliases follows all aliases by one depth-first search, so that long chains cost no more than short ones.
func (c *Checker) checkAliases() {
	for _, g := range c.module.Aliases() {
		c.checkIndirectSymbol(g)
		aliasee, isGlobal := g.Init().AsGlobal()
		c.require(isGlobal || g.Init().Op() == ir.OpConstExpr, "an aliasee must be a global or a constant expression")
		c.require(g.Linkage != ir.AvailableExternally || isGlobal && aliasee.Linkage == ir.AvailableExternally,
			"an available_externally alias must point to an available_externally global")
	}
	type frame struct {
		v    *ir.Value
		next int
	}
	finished := map[*ir.Value]bool{} // false while on the stack
	for _, root := range c.module.Aliases() {
		c.at = root.Value()
		if finished[c.at] {
			continue
		}
		finished[c.at] = false
		for stack := []frame{{v: c.at}}; len(stack) > 0; {
			top := &stack[len(stack)-1]
			part := c.aliaseePart(top.v, top.next)
			if top.next++; part == nil {
				finished[top.v], stack = true, stack[:len(stack)-1]
			} else if done, seen := finished[part]; seen {
				c.require(done, "aliases cannot form a cycle")
			} else {
				finished[part], stack = false, append(stack, frame{v: part})
			}
		}
	}
}

// aliaseePart returns the i'th constant that an alias or a part of its aliasee is made of, or nil.
func (c *Checker) aliaseePart(v *ir.Value, i int) (part *ir.Value) {
	holder, isGlobal := v.AsGlobal()
	switch {
	case v.Op() == ir.OpAlias && i == 0:
		part = holder.Init()
	case i < v.NumOperands():
		part = v.Operand(i)
	default:
		return nil
	}
	if g, ok := part.AsGlobal(); ok {
		c.require(!isDefinedElsewhere(g) || isGlobal && holder.Linkage == ir.AvailableExternally, "an alias must point to a definition")
		c.require(part.Op() != ir.OpAlias || !g.IsInterposable(), "an alias cannot point to an interposable alias")
	}
	return part
}
