package ir

import (
	"iter"
	"slices"
)

// A constantMapper rebuilds constants with some globals or block addresses replaced.
type constantMapper struct {
	replace func(*Value) *Value
	rebuilt map[*Value]*Value
}

// newConstantMapper returns a mapper that asks replace for each global and block address. replace
// returns a constant of the same type, or nil to leave it.
func newConstantMapper(replace func(*Value) *Value) *constantMapper {
	return &constantMapper{replace: replace, rebuilt: map[*Value]*Value{}}
}

// Map returns v with the replacements made. What is not a constant comes back as it is.
func (c *constantMapper) Map(v *Value) *Value {
	if v == nil || !v.ContainsAddress() {
		return v
	}
	if v.numOperands == 0 {
		if with := c.replace(v); with != nil {
			return with
		}
		return v
	}
	mapped, ok := c.rebuilt[v]
	if ok {
		return mapped
	}
	mapped = v
	operands, changed := v.AppendOperands(nil), false
	for i, operand := range operands {
		operands[i] = c.Map(operand) // constants are at most MaxNesting deep
		changed = changed || operands[i] != operand
	}
	if changed {
		mapped = v.WithOperands(operands...)
	}
	c.rebuilt[v] = mapped
	return mapped
}

// mapBody makes the replacements in f's instructions and debug records, and reports whether an
// instruction changed.
func (c *constantMapper) mapBody(f *Function) (changed bool) {
	for v := range f.Instrs() {
		for i, operand := range v.Operands() {
			if operand.op == OpLocalMetadata {
				payloadOf[Record](operand).MapValues(c.Map)
			} else if mapped := c.Map(operand); mapped != operand {
				v.SetOperand(i, mapped)
				changed = true
			}
		}
		for r := range v.Records() {
			r.MapValues(c.Map)
		}
	}
	return changed
}

// constantSlots yields the places outside its body in which g holds a constant.
func (g *Global) constantSlots(yield func(**Value) bool) {
	slots := [...]**Value{&g.content, nil, nil}
	if f := g.function; f != nil {
		slots = [...]**Value{&f.Personality, &f.Prefix, &f.Prologue}
	}
	for _, slot := range slots {
		if slot != nil && *slot != nil && !yield(slot) {
			return
		}
	}
}

// Constants yields g's initializer, aliasee or resolver, or a function's personality, prefix and prologue.
func (g *Global) Constants() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		g.constantSlots(func(slot **Value) bool { return yield(*slot) })
	}
}

// ReplaceConstants replaces globals and block addresses by other constants of the same types,
// everywhere in the module, metadata included. It walks the whole module, so it takes them in a batch.
// The replacements are not themselves rewritten.
func (m *Module) ReplaceConstants(replacements map[*Value]*Value) {
	if len(replacements) == 0 {
		return
	}
	m.mustBeThawed()
	mapper := newConstantMapper(func(v *Value) *Value { return replacements[v] })
	for g := range m.Globals() {
		for slot := range g.constantSlots {
			*slot = mapper.Map(*slot)
		}
		if g.function != nil {
			mapper.mapBody(g.function)
		}
	}
	changed := map[*Metadata]*Metadata{}
	for _, leaf := range slices.Collect(m.mdConstants.All()) {
		if mapped := mapper.Map(leaf.Const()); mapped != leaf.Const() {
			changed[leaf] = MDConst(mapped)
		}
	}
	m.replaceLeaves(changed)
}

// forgetRemovedGlobals gives poison to the debug records, and null to the nodes, that mention a
// global that is no longer in the module.
func (m *Module) forgetRemovedGlobals() {
	mapper := newConstantMapper(func(v *Value) *Value {
		g, _ := v.AsGlobal()
		if f, _, ok := v.AsBlockAddress(); ok {
			g = &f.Global
		}
		if g.inModule {
			return nil
		}
		return v.typ.poison
	})
	for _, f := range m.functions {
		if f.Subprogram() == nil {
			continue
		}
		for v := range f.Instrs() {
			for r := range v.Records() {
				r.MapValues(mapper.Map)
			}
		}
	}
	changed := map[*Metadata]*Metadata{}
	for leaf := range m.mdConstants.All() {
		if leaf.state != leafForgotten && mapper.Map(leaf.Const()) != leaf.Const() {
			leaf.state, changed[leaf] = leafForgotten, nil
		}
	}
	m.replaceLeaves(changed)
}

// replaceLeaves changes, in place, the operands of all nodes that the module can reach. Uniqued
// nodes that become equal stay apart, which costs a few bytes of output and no meaning.
func (m *Module) replaceLeaves(changed map[*Metadata]*Metadata) {
	if len(changed) == 0 {
		return
	}
	m.WalkMetadata(func(n *Metadata) {
		for i, operand := range n.Operands() {
			if operand.Const() == nil {
				continue
			}
			if with, ok := changed[operand]; ok {
				n.Operands()[i] = with
			}
		}
	})
}

// WalkMetadata calls visit once for each node that the module's named metadata, globals, instructions
// and debug records can reach, before that node's operands are followed.
func (m *Module) WalkMetadata(visit func(*Metadata)) {
	seen := make([]bool, m.MetadataIDLimit())
	var stack []*Metadata
	walk := func(root *Metadata) *Metadata {
		for stack = append(stack, root); len(stack) > 0; {
			n := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; n.IsNode() && n.ID() < len(seen) && !seen[n.id] {
				seen[n.id] = true
				visit(n)
				stack = append(stack, n.Operands()...)
			}
		}
		return root
	}
	for _, list := range m.named {
		for _, n := range list.Nodes {
			walk(n)
		}
	}
	for g := range m.Globals() {
		g.value.walkMetadata(walk)
		if g.function != nil {
			for v := range g.function.Instrs() {
				v.walkMetadata(walk)
			}
		}
	}
}

func (v *Value) walkMetadata(walk func(*Metadata) *Metadata) {
	walk(v.loc)
	for _, n := range v.Attachments() {
		walk(n)
	}
	for r := range v.Records() {
		r.MapMetadata(walk)
	}
	if v.op.IsCall() {
		for _, operand := range v.Operands() {
			if n, ok := operand.AsMetadata(); ok {
				walk(n)
			}
		}
	}
}
