package alias

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// tagsExclude reports whether metadata promises that two accesses do not overlap.
func (o Oracle) tagsExclude(a, b Tags) bool {
	return a.TBAA != b.TBAA && a.TBAA != nil && b.TBAA != nil && o.types.disjoint(a.TBAA, b.TBAA) ||
		a.Scope != nil && b.NoAlias != nil && o.scopesExclude(a.Scope, b.NoAlias) ||
		b.Scope != nil && a.NoAlias != nil && o.scopesExclude(b.Scope, a.NoAlias)
}

// scopesExclude reports whether, in some domain, excluded lists all of the scopes.
func (o Oracle) scopesExclude(scopes, excluded *ir.Metadata) bool {
	const maxPairs = 4096
	list := scopes.Operands()
	if len(list)*max(len(list), excluded.NumOperands()) > maxPairs {
		return false
	}
	for _, first := range list {
		domain := first.Operand(1)
		isExcluded := func(scope *ir.Metadata) bool {
			return slices.Contains(excluded.Operands(), scope) && !o.isRedeclared(scope)
		}
		if domain != nil && isExcluded(first) && !slices.ContainsFunc(list, func(scope *ir.Metadata) bool {
			return scope != first && scope.Operand(1) == domain && !isExcluded(scope)
		}) {
			return true
		}
	}
	return false
}

// scopeDeclarations holds the function's calls of llvm.experimental.noalias.scope.decl that are in cycles.
type scopeDeclarations struct {
	found   bool
	byScope map[*ir.Metadata][]*ir.Value
}

// isRedeclared reports whether a scope may begin anew between the two sides of a query.
func (o Oracle) isRedeclared(scope *ir.Metadata) bool {
	if !o.across {
		return false
	}
	if !o.scopes.found {
		o.findScopeDeclarations()
	}
	return slices.ContainsFunc(o.scopes.byScope[scope], o.varies)
}

func (o Oracle) findScopeDeclarations() {
	o.scopes = scopeDeclarations{found: true}
	for b := range o.function.Blocks() {
		if !o.InCycle(b) {
			continue
		}
		for v := range b.Instrs() {
			if v.Intrinsic() != intrinsic.ExperimentalNoaliasScopeDecl {
				continue
			}
			if o.scopes.byScope == nil {
				o.scopes.byScope = map[*ir.Metadata][]*ir.Value{}
			}
			list, _ := v.Operand(0).AsMetadata()
			o.scopes.byScope[list.Operand(0)] = append(o.scopes.byScope[list.Operand(0)], v)
		}
	}
}

// A typeCache remembers the verdicts on recent pairs of TBAA tags.
type typeCache [256]struct {
	a, b     *ir.Metadata
	disjoint bool
}

func (c *typeCache) disjoint(a, b *ir.Metadata) bool {
	entry := &c[uint(a.ID()*31+b.ID())%uint(len(c))]
	if entry.a != a || entry.b != b {
		entry.a, entry.b, entry.disjoint = a, b, typesDisjoint(a, b)
	}
	return entry.disjoint
}

// A typeTag says that a scalar of the access type is at an offset in an object of the base type.
type typeTag struct {
	base, access *ir.Metadata
	offset       uint64
}

// maxTypeDepth bounds walks of the type graph.
const maxTypeDepth = 128

// parseTag fails for the experimental format whose types begin with their parent.
func parseTag(node *ir.Metadata) (tag typeTag, ok bool) {
	tag.base, tag.access = node.Operand(0), node.Operand(1)
	tag.offset, ok = node.Operand(2).Uint64()
	return tag, ok && tag.base.IsNode() && tag.access.IsNode() && !tag.access.Operand(0).IsNode()
}

func isConstantType(node *ir.Metadata) bool {
	if node.NumOperands() < 4 {
		return false
	}
	_, ok := parseTag(node)
	flag, _ := node.Operand(3).Uint64()
	return ok && flag&1 != 0
}

func typesDisjoint(a, b *ir.Metadata) bool {
	x, xOK := parseTag(a)
	y, yOK := parseTag(b)
	if !xOK || !yOK {
		return false
	}
	common := commonType(x.access, y.access)
	if common == nil {
		return false // they are of different type systems
	}
	overlaps, decided := x.encloses(y, common)
	if !decided {
		overlaps, _ = y.encloses(x, common)
	}
	return !overlaps
}

// commonType returns the nearest common ancestor of two scalar types, or nil.
func commonType(a, b *ir.Metadata) *ir.Metadata {
	for i := 0; a.IsNode() && i < maxTypeDepth; a, i = a.Operand(1), i+1 {
		for t, j := b, 0; t.IsNode() && j < maxTypeDepth; t, j = t.Operand(1), j+1 {
			if t == a {
				return a
			}
		}
	}
	return nil
}

// encloses looks for the base type of inner on the path from tag's base type to its access.
func (tag typeTag) encloses(inner typeTag, common *ir.Metadata) (overlaps, found bool) {
	if tag.base == tag.access && tag.access == common {
		return true, true
	}
	t, offset := tag.base, tag.offset
	for range maxTypeDepth {
		switch {
		case !t.IsNode():
			return false, false
		case t == inner.base:
			return offset == inner.offset || t == tag.access || inner.base == inner.access, true
		}
		t, offset = fieldAt(t, offset)
	}
	return true, true
}

// fieldAt returns the member of a struct type that holds an offset, or the parent of a scalar type.
func fieldAt(t *ir.Metadata, offset uint64) (field *ir.Metadata, rest uint64) {
	field, rest = t.Operand(1), offset
	for i := 1; i+1 < t.NumOperands(); i += 2 {
		start, _ := t.Operand(i + 1).Uint64()
		if start > offset {
			break
		}
		field, rest = t.Operand(i), offset-start
	}
	return field, rest
}

// Lasting returns those of the tags that also hold between different iterations of any cycle.
func (o Oracle) Lasting(tags Tags) Tags {
	for _, list := range [...]**ir.Metadata{&tags.Scope, &tags.NoAlias} {
		if *list != nil && slices.ContainsFunc((*list).Operands(), o.Across(nil).isRedeclared) {
			*list = nil
		}
	}
	return tags
}
