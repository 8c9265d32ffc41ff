package text

import (
	"cmp"

	"github.com/ir-opt/iropt/ir"
)

// An implicitCall is a call of an intrinsic that the text does not declare.
type implicitCall struct {
	name string // as it is written, perhaps without its types
	at   int
}

// compare gives the order in which opt declares what such calls name: by name, and then the last first.
func (c implicitCall) compare(d implicitCall) int {
	return cmp.Or(cmp.Compare(c.name, d.name), cmp.Compare(d.at, c.at))
}

func (r *reader) noteImplicit(f *ir.Function, call implicitCall) {
	if f.InModule() { // it is declared, by its full name
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if first, ok := r.implicit[f]; !ok || call.compare(first) < 0 {
		r.implicit[f] = call
	}
}

// orderImplicit sorts the implicit declarations. Other functions have no entry, so they stay in front.
func (r *reader) orderImplicit() {
	if len(r.implicit) > 1 {
		r.module.SortFunctions(func(f, g *ir.Function) int { return r.implicit[f].compare(r.implicit[g]) })
	}
}
