package debuginfo

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// An Inlining rewrites the debug info of one inlined copy of a function's body, so that it is seen as inside the call.
type Inlining struct {
	module        *ir.Module
	call          *ir.Metadata // the call's own location
	site          *ir.Metadata // a distinct copy, which tells this copy of the body from others
	calleeHasInfo bool
	mapped        map[*ir.Metadata]*ir.Metadata // locations and assignment IDs
	loops         loopMapper

	last, lastInlined *ir.Metadata // neighbors often share a location
}

// NewInlining returns the inlining of callee at call.
func NewInlining(call *ir.Value, callee *ir.Function) *Inlining {
	in := &Inlining{module: call.Module(), call: call.Loc(), calleeHasInfo: callee.Subprogram() != nil}
	if in.call != nil {
		in.site = in.module.NewDistinct(di.Location, in.call.Operands(), in.call.Ints())
	}
	in.loops = loopMapper{module: in.module, mapLocation: in.Location}
	return in
}

// Location returns what a location of the callee is in this copy. It is nil if the call has none.
func (in *Inlining) Location(loc *ir.Metadata) *ir.Metadata {
	if loc == nil || in.site == nil {
		return nil
	}
	if loc != in.last {
		in.last, in.lastInlined = loc, in.inlined(loc)
	}
	return in.lastInlined
}

func (in *Inlining) inlined(loc *ir.Metadata) *ir.Metadata {
	chain, outer := make([]*ir.Metadata, 0, 8), in.site
	for at := loc.Ref(di.FieldInlinedAt); at != nil; at = at.Ref(di.FieldInlinedAt) {
		if known := in.mapped[at]; known != nil {
			outer = known
			break
		}
		chain = append(chain, at)
	}
	for _, at := range slices.Backward(chain) {
		outer = in.remember(at, in.module.NewDistinct(di.Location, []*ir.Metadata{at.Ref(di.FieldScope), outer}, at.Ints()))
	}
	return in.module.MDNode(di.Location, []*ir.Metadata{loc.Ref(di.FieldScope), outer}, loc.Ints())
}

func (in *Inlining) remember(original, with *ir.Metadata) *ir.Metadata {
	if in.mapped == nil {
		in.mapped = map[*ir.Metadata]*ir.Metadata{}
	}
	in.mapped[original] = with
	return with
}

func (in *Inlining) assignID(id *ir.Metadata) *ir.Metadata {
	if known := in.mapped[id]; known != nil || id == nil {
		return known
	}
	return in.remember(id, in.module.NewDistinct(di.AssignID, nil, nil))
}

// Instr rewrites a copied instruction, once: its location, those of its loop, and the debug records before it. The
// instructions of a callee without debug info get the call's location, and a call without one drops them all.
func (in *Inlining) Instr(v *ir.Value) {
	switch {
	case v.Loc() != nil:
		v.SetLoc(in.Location(v.Loc()))
	case !in.calleeHasInfo && v.Op() != ir.OpAlloca:
		v.SetLoc(in.call)
	}
	if v.HasAttachments() {
		in.loops.rewrite(v)
		v.SetMetadata(ir.MDAssignID, in.assignID(v.Metadata(ir.MDAssignID)))
	}
	for r := range v.Records() {
		if r.Loc = in.Location(r.Loc); r.Loc == nil {
			r.Erase()
		} else if a := r.Assignment(); r.Kind == ir.RecordAssign {
			a.ID = in.assignID(a.ID)
			r.SetAssignment(a)
		}
	}
}
