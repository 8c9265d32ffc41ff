package text

import (
	"maps"
	"slices"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

// A numbering gives numbers to a module's nodes, attribute groups and nameless globals and structs, in the order in which
// LLVM's printer meets them. Workers first reduce each run of functions to what it mentions, so the part that has to be
// serial never looks at an instruction.
type numbering struct {
	module  *ir.Module
	slots   private.Slots
	groups  []*ir.AttrSet
	nodes   []*ir.Metadata
	comdats []*ir.Comdat
	types   typeFinder
	stack   []*ir.Metadata
}

func number(m *ir.Module, runs [][]*ir.Function, workers int) *numbering {
	found := make([]mentions, len(runs))
	scanners := make([]*scanner, workers)
	parallel.For(workers, len(runs), func(worker, i int) {
		if scanners[worker] == nil {
			scanners[worker] = new(scanner)
		}
		found[i] = scanners[worker].scan(runs[i])
	})
	n := &numbering{module: m, comdats: usedComdats(m), nodes: make([]*ir.Metadata, 0, m.MetadataIDLimit()), slots: private.Slots{
		Globals: map[*ir.Global]int{},
		Groups:  map[*ir.AttrSet]int{},
		Labels:  map[*ir.Block]string{},
		Nodes:   make([]int32, m.MetadataIDLimit()),
	}}
	n.numberGlobals()
	for _, run := range found {
		for _, node := range run.nodes {
			n.numberNodes(node)
		}
		for _, set := range run.groups {
			n.numberGroup(set)
		}
		maps.Copy(n.slots.Labels, run.labels)
	}
	n.types.find(m, found, n.nodes)
	n.slots.Types = n.types.numbers()
	return n
}

// usedComdats returns the groups that have members: first those of functions, then those of variables.
func usedComdats(m *ir.Module) (comdats []*ir.Comdat) {
	seen := make(map[*ir.Comdat]bool, len(m.Functions()))
	add := func(c *ir.Comdat) {
		if c != nil && !seen[c] {
			seen[c], comdats = true, append(comdats, c)
		}
	}
	for _, f := range m.Functions() {
		add(f.Comdat)
	}
	for _, g := range m.Variables() {
		add(g.Comdat)
	}
	return comdats
}

// numberGlobals numbers all that comes before the contents of functions.
func (n *numbering) numberGlobals() {
	for g := range n.module.Globals() {
		if g.Name() == "" {
			n.slots.Globals[g] = len(n.slots.Globals)
		}
		if f, ok := g.Value().AsFunction(); ok {
			n.numberGroup(f.Attrs().Func())
			continue
		}
		n.numberGroup(g.VariableAttrs())
		for _, node := range g.Value().Attachments() {
			n.numberNodes(node)
		}
	}
	for _, list := range n.module.NamedMetadata() {
		for _, node := range list.Nodes {
			n.numberNodes(node)
		}
	}
}

func (n *numbering) numberGroup(set *ir.AttrSet) {
	if _, known := n.slots.Groups[set]; set != nil && !known {
		n.slots.Groups[set] = len(n.groups)
		n.groups = append(n.groups, set)
	}
}

// numberNodes numbers root and what it reaches, in preorder.
func (n *numbering) numberNodes(root *ir.Metadata) {
	numbers, stack := n.slots.Nodes, append(n.stack, root)
	for len(stack) > 0 {
		node := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !private.IR.IsNumbered(node) || numbers[node.ID()] != 0 {
			continue
		}
		n.nodes = append(n.nodes, node)
		numbers[node.ID()] = int32(len(n.nodes))
		for _, operand := range slices.Backward(node.Operands()) {
			if operand != nil {
				stack = append(stack, operand)
			}
		}
	}
	n.stack = stack
}
