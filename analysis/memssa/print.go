package memssa

import (
	"strconv"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

// Append appends the function's body with a comment for each access, in LLVM's notation. A use names
// its clobber.
func (g *Graph) Append(dst []byte) []byte {
	f := g.cache.Function()
	numbers := g.number(f)
	name := func(a Access) string {
		if a == LiveOnEntry {
			return "liveOnEntry"
		}
		return strconv.Itoa(numbers[a])
	}
	var names ir.LocalNames
	names.Reset(f)
	printer := private.IR.NewPrinter(private.Slots{})
	for b := range f.Blocks() {
		dst = append(dst, names.Name(b.Label())+":\n"...)
		if phi := g.linked(b).phi; phi != none {
			dst = append(dst, "; "+name(phi)+" = MemoryPhi"...)
			separator := "("
			for pred := range b.Preds() {
				dst = append(dst, separator+"{"+names.Name(pred.Label())+","+name(g.AtEnd(pred))+"}"...)
				separator = ","
			}
			dst = append(dst, ")\n"...)
		}
		for v := range b.Instrs() {
			if a, ok := g.AccessOf(v); ok && g.IsDef(a) {
				dst = append(dst, "; "+name(a)+" = MemoryDef("+name(g.Before(a))+")\n"...)
			} else if ok {
				dst = append(dst, "; MemoryUse("+name(g.Clobber(v))+")\n"...)
			}
			dst = append(printer.AppendValue(append(dst, "  "...), v), '\n')
		}
	}
	return dst
}

// number counts the defs and phis in the order of the text.
func (g *Graph) number(f *ir.Function) map[Access]int {
	numbers := map[Access]int{}
	for b := range f.Blocks() {
		if phi := g.linked(b).phi; phi != none {
			numbers[phi] = len(numbers) + 1
		}
		for v := range g.Forward(b, nil) {
			if a := g.of.Get(v); g.IsDef(a) {
				numbers[a] = len(numbers) + 1
			}
		}
	}
	return numbers
}
