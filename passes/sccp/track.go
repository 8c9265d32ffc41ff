package sccp

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// newProgram decides which arguments, results and variables can be followed, and wakes the functions that
// can be called from elsewhere.
func newProgram(m *ir.Module) *program {
	p := &program{links: make([]*link, m.GlobalIDLimit())}
	uses := m.IndexUses(func(g *ir.Global) bool { return !g.IsDeclaration() && !g.Constant })
	for _, f := range m.Functions() {
		if !f.IsDeclaration() && isSolved(f) {
			p.trackFunction(f, uses.Of(f.Value()))
		}
	}
	for _, g := range m.Variables() {
		p.trackVariable(g, uses.Of(g.Value()))
	}
	return p
}

func isSolved(f *ir.Function) bool { return !f.Has(ir.AttrOptNone) }

// solvedUser returns the instruction that has the use, if that is in a function that is solved.
func solvedUser(use ir.GlobalUse) *ir.Value {
	if use.Operand == nil || !use.Operand.User().IsInstruction() || !isSolved(use.Operand.User().Function()) {
		return nil
	}
	return use.Operand.User()
}

func (p *program) trackFunction(f *ir.Function, uses []ir.GlobalUse) {
	l := &link{program: p, callersAreKnown: f.Linkage.IsLocal() && !f.Has(ir.AttrNaked)}
	for _, use := range uses {
		if user := solvedUser(use); user != nil && use.Operand.IsCallee() && user.Op() != ir.OpCallBr && (ir.Call{Value: user}).Target() == f {
			l.calls = append(l.calls, user)
		} else {
			l.callersAreKnown = false
		}
	}
	result := f.Signature().Result()
	if !result.IsVoid() && f.HasExactDefinition() && !f.Has(ir.AttrNaked) && !f.Has(ir.AttrPresplitCoroutine) {
		l.value = newChannel(result, l.calls...)
	}
	p.links[f.ID()] = l
	p.functions = append(p.functions, f)
	if !l.callersAreKnown {
		p.wake(f)
		return
	}
	l.args = make([]*channel, len(f.Args()))
	for i, arg := range f.Args() {
		if attrs := arg.ArgAttrs(); !attrs.PassesCopy() && !attrs.Has(ir.AttrSwiftError) {
			l.args[i] = newChannel(arg.Type(), arg)
		}
	}
}

func (p *program) trackVariable(g *ir.Global, uses []ir.GlobalUse) {
	t := g.ValueType()
	if !g.Linkage.IsLocal() || g.Constant || !g.HasDefinitiveInit() || t.IsAggregate() {
		return
	}
	if slices.ContainsFunc(uses, func(use ir.GlobalUse) bool { return !isPlainAccess(use, t) }) {
		return
	}
	contents := newChannel(t)
	contents.parts[0] = constantFact(g.Init())
	for _, use := range uses {
		if user := use.Operand.User(); user.Op() == ir.OpLoad {
			contents.readers = append(contents.readers, user)
		}
	}
	p.links[g.ID()] = &link{program: p, value: contents}
	p.variables = append(p.variables, g)
}

// isPlainAccess reports whether a use is the address of a load or store of type t that orders nothing.
func isPlainAccess(use ir.GlobalUse, t *ir.Type) bool {
	user := solvedUser(use)
	if user == nil || user.Op() != ir.OpLoad && user.Op() != ir.OpStore {
		return false
	}
	access := ir.Access{Value: user}
	return access.PointerUse() == use.Operand && access.AccessedType() == t && !user.IsVolatile() && user.Ordering() <= ir.Monotonic
}
