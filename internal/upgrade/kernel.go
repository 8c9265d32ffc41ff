package upgrade

import (
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/ir"
)

// upgradeKernelAnnotations turns what !nvvm.annotations says of functions into their attributes.
func upgradeKernelAnnotations(m *ir.Module) {
	const name = "nvvm.annotations"
	if m.NamedNodes(name) == nil {
		return
	}
	list := m.AddNamedNodes(name)
	var kept []*ir.Metadata
	seen := map[*ir.Metadata]bool{}
	for _, n := range list.Nodes {
		subject := n.Operand(0).Const()
		if seen[n] || subject == nil || !subject.IsGlobal() {
			continue
		}
		seen[n] = true
		rest := []*ir.Metadata{n.Operand(0)}
		for i := 1; i < n.NumOperands(); i += 2 {
			if f, ok := subject.AsFunction(); !ok || !annotate(f, n.Operand(i).Text(), n.Operand(i+1)) {
				rest = append(rest, n.Operand(i), n.Operand(i+1))
			}
		}
		if len(rest) > 1 {
			kept = append(kept, m.MDTuple(rest...))
		}
	}
	list.Nodes = kept
}

// annotate applies one annotation to f, and reports whether it has a newer form.
func annotate(f *ir.Function, key string, value *ir.Metadata) bool {
	if key == "grid_constant" && value.IsNode() {
		for _, ordinal := range value.Operands() {
			if i, _ := ordinal.Uint64(); i >= 1 && i <= uint64(len(f.Args())) {
				f.AddAttrs(ir.OnParam(int(i-1)), ir.StringAttr("nvvm.grid_constant", ""))
			}
		}
		return true
	}
	x, ok := value.Uint64()
	if !ok {
		return false
	}
	text := strconv.FormatUint(x, 10)
	switch key {
	case "kernel":
		if x != 0 {
			f.Conv, _ = ir.ParseCallConv("ptx_kernel")
		}
	case "align": // the upper half is 0 for the result, or counts parameters from 1
		place, align := x>>16, x&0xffff
		if place > uint64(len(f.Args())) || align == 0 || align&(align-1) != 0 {
			return false
		}
		f.AddAttrs(ir.OnResult+ir.AttrPlace(place), ir.AttrAlignStack.Of(align))
	case "maxclusterrank", "cluster_max_blocks":
		f.AddAttrs(ir.OnFunc, ir.StringAttr("nvvm.maxclusterrank", text))
	case "minctasm", "maxnreg":
		f.AddAttrs(ir.OnFunc, ir.StringAttr("nvvm."+key, text))
	case "maxntidx", "maxntidy", "maxntidz", "reqntidx", "reqntidy", "reqntidz", "cluster_dim_x", "cluster_dim_y", "cluster_dim_z":
		last := len(key) - 1
		setDimension(f, "nvvm."+strings.TrimSuffix(key[:last], "_"), int(key[last]-'x'), text)
	default:
		return false
	}
	return true
}

// setDimension sets one of the comma-separated extents of an attribute. Those before it default to 1.
func setDimension(f *ir.Function, key string, dimension int, extent string) {
	var extents []string
	if text, ok := f.Attrs().Func().Text(key); ok {
		extents = strings.Split(text, ",")
	}
	for len(extents) <= dimension {
		extents = append(extents, "1")
	}
	extents[dimension] = extent
	f.AddAttrs(ir.OnFunc, ir.StringAttr(key, strings.Join(extents, ",")))
}
