package ir

// PlacedAlign returns the alignment that g has once this module is compiled. A variable that is
// defined for good and names none gets the one that its type prefers, and at least 16 if it is
// larger than that.
func (g *Global) PlacedAlign() Align {
	const large = 16
	if g.Value().Op() != OpVariable || g.Align != 0 || g.IsDeclaration() || !g.HasExactDefinition() {
		return g.Value().KnownAlign()
	}
	t := g.ValueType()
	if t.Size() > large {
		return max(t.PrefAlign(), large)
	}
	return t.PrefAlign()
}
