package ircmp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/visit"
)

func (o options) module(m *ir.Module) *listing {
	l := newLister(o)
	globals := slices.SortedStableFunc(m.Globals(), func(g, h *ir.Global) int { return strings.Compare(g.Name(), h.Name()) })
	lists := slices.SortedFunc(slices.Values(m.NamedMetadata()), func(a, b *ir.NamedMetadata) int { return strings.Compare(a.Name, b.Name) })
	if o.noDebugInfo {
		lists = withoutDebugInfo(lists)
	}
	out := l.list(globals, lists)
	if !o.noTarget {
		out.Header = append(out.Header, "target triple = "+m.Triple, "target datalayout = "+m.Layout().String())
	}
	for line := range strings.Lines(m.Asm) {
		out.Header = append(out.Header, "module asm "+line)
	}
	return out
}

func withoutDebugInfo(lists []*ir.NamedMetadata) (kept []*ir.NamedMetadata) {
	for _, list := range lists {
		nodes := slices.DeleteFunc(slices.Clone(list.Nodes), func(n *ir.Metadata) bool {
			key := n.Operand(1).Text()
			return list.Name == "llvm.dbg.cu" || list.Name == "llvm.module.flags" && (key == "Debug Info Version" || key == "Dwarf Version")
		})
		if len(nodes) > 0 {
			kept = append(kept, &ir.NamedMetadata{Name: list.Name, Nodes: nodes})
		}
	}
	return kept
}

func (o options) global(g *ir.Global) *listing { return newLister(o).list([]*ir.Global{g}, nil) }

func (o options) value(v *ir.Value) *listing {
	l := newLister(o)
	if f := v.Function(); f != nil {
		l.canonical(&f.Global)
		v = l.cloner.Value(v)
	}
	visit.Value(v, l.numberer())
	return &listing{Text: string(private.IR.NewPrinter(l.slots).AppendValue(nil, v)), Definitions: l.definitions()}
}

func typeListing(t *ir.Type) *listing {
	l := newLister(options{})
	visit.Value(ir.NewPlaceholder(t), l.numberer())
	return &listing{Text: string(private.IR.AppendType(nil, t, l.slots.Types)), Definitions: l.definitions()}
}

// A lister numbers what has no name in the order in which it meets it.
type lister struct {
	options
	cloner ir.Cloner
	slots  private.Slots

	structs []*ir.Type
	groups  []*ir.AttrSet
	nodes   []*ir.Metadata
	comdats map[string]ir.ComdatSelection
}

func newLister(o options) *lister {
	return &lister{options: o, comdats: map[string]ir.ComdatSelection{}, slots: private.Slots{
		Types: map[*ir.Type]int{}, Globals: map[*ir.Global]int{}, Groups: map[*ir.AttrSet]int{}, Labels: map[*ir.Block]string{},
	}}
}

func (l *lister) list(globals []*ir.Global, lists []*ir.NamedMetadata) *listing {
	copies := make([]*ir.Global, len(globals))
	for i, g := range globals {
		l.addGlobal(g)
		copies[i] = l.canonical(g)
		if g.Comdat != nil {
			l.comdats[g.Comdat.Name()] = g.Comdat.Selection
		}
	}
	visit.Parts(copies, lists, l.numberer())

	out := &listing{Globals: map[string][]string{}, Definitions: l.definitions()}
	printer := private.IR.NewPrinter(l.slots)
	for i, g := range globals {
		l.slots.Globals[copies[i]] = l.slots.Globals[g]
		out.Globals[string(printer.AppendOperand(nil, g.Value()))] = lines(printer.AppendGlobal(nil, copies[i]))
	}
	for _, list := range lists {
		out.Header = append(out.Header, lines(printer.AppendNamedMetadata(nil, list))...)
	}
	return out
}

// lines splits text, and leaves out the comments that the printer adds.
func lines(text []byte) (kept []string) {
	for line := range strings.Lines(string(text)) {
		if label, _, ok := strings.Cut(line, ":"); ok && strings.HasPrefix(label, blockPrefix) {
			line = label + ":"
		}
		if line = strings.TrimSuffix(line, "\n"); line != "" && line[0] != ';' {
			kept = append(kept, line)
		}
	}
	return kept
}

const blockPrefix = "block"

// canonical returns a copy of g, in no module, without what does not count.
func (l *lister) canonical(g *ir.Global) *ir.Global {
	f, ok := g.Value().AsFunction()
	if !ok {
		copied := ir.NewGlobal(g.Value().Op(), g.Name(), g.ValueType(), g.Value().Type().AddrSpace())
		copied.Symbol = g.Symbol
		if g.Init() != nil {
			copied.SetInit(g.Init())
		}
		copied.SetVariableAttrs(g.VariableAttrs())
		l.addGroup(g.VariableAttrs())
		for kind, n := range g.Value().Attachments() {
			if kind != ir.MDDbg || !l.noDebugInfo {
				copied.AddMetadata(kind, n)
			}
		}
		return copied
	}
	l.cloner.Reset()
	copied := l.cloner.Function(f, f.Name())
	if l.addGroup(f.Attrs().Func()); l.noDebugInfo {
		debuginfo.StripFunction(copied)
	}
	// With a count for each opcode, one more instruction renames few others, and the diff stays short.
	counts := map[string]int{}
	rename := func(v *ir.Value, prefix string) {
		v.SetName(fmt.Sprint(prefix, counts[prefix]))
		counts[prefix]++
	}
	for _, arg := range copied.Args() {
		rename(arg, "arg")
	}
	for original := range f.Blocks() {
		b := l.cloner.Block(original)
		rename(b.Label(), blockPrefix)
		l.slots.Labels[original] = "%" + b.Name()
		for v := range b.Instrs() {
			if v.HasResult() {
				rename(v, v.Op().String())
			}
		}
	}
	return &copied.Global
}

func (l *lister) numberer() visit.Visitor {
	return visit.Visitor{
		Call:     func(call ir.Call) { l.addGroup(call.Attrs().Func()) },
		Function: func(f *ir.Function) { l.addGlobal(&f.Global) },
		Global:   l.addGlobal,
		Type:     l.addType,
		Node:     l.addNode,
	}
}

func (l *lister) addGlobal(g *ir.Global) {
	if _, ok := l.slots.Globals[g]; !ok && g.Name() == "" {
		l.slots.Globals[g] = len(l.slots.Globals)
	}
}

func (l *lister) addGroup(set *ir.AttrSet) {
	if _, ok := l.slots.Groups[set]; !ok && set != nil {
		l.slots.Groups[set], l.groups = len(l.groups), append(l.groups, set)
	}
}

func (l *lister) addType(t *ir.Type) {
	if !t.IsStruct() || !t.IsIdentified() {
		return
	}
	if l.structs = append(l.structs, t); t.Name() == "" {
		l.slots.Types[t] = len(l.slots.Types)
	}
}

func (l *lister) addNode(n *ir.Metadata) {
	if !private.IR.IsNumbered(n) {
		return
	}
	l.slots.Nodes = dense.Extended(l.slots.Nodes, n.ID()+1)
	l.nodes = append(l.nodes, n)
	l.slots.Nodes[n.ID()] = int32(len(l.nodes))
}

func (l *lister) definitions() (out []string) {
	for _, t := range l.structs {
		out = append(out, fmt.Sprintf("%s = type %s", private.IR.AppendType(nil, t, l.slots.Types), private.IR.AppendBody(nil, t, l.slots.Types)))
	}
	for _, name := range slices.Sorted(maps.Keys(l.comdats)) {
		out = append(out, fmt.Sprintf("$%s = comdat %s", ir.AppendName(nil, name), l.comdats[name]))
	}
	for i, set := range l.groups {
		out = append(out, fmt.Sprintf("attributes #%d = { %s }", i, private.IR.AppendGroup(nil, set, l.slots.Types)))
	}
	printer := private.IR.NewPrinter(l.slots)
	for i, n := range l.nodes {
		out = append(out, fmt.Sprintf("!%d = %s", i, printer.AppendMetadata(nil, n)))
	}
	return out
}
