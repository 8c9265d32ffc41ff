package signature

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// DeadArgs is deadargelim.
var DeadArgs = pipeline.ModulePass{
	Name:        "deadargelim",
	Doc:         "Removes the parameters and results of local functions that nothing uses, or only other such parameters and results.",
	Run:         removeDead,
	UsesCallers: true,
}

// A slot is a parameter or the result of a candidate. It is live once anything but a slot needs it.
type slot struct {
	live  bool
	needs []*slot // become live when this one does
}

type liveness struct {
	slots   map[*ir.Function][]slot // the parameters and then the result
	pending []*slot
}

func removeDead(c *pipeline.Context, m *ir.Module) (change pipeline.Change) {
	functions := candidates(m)
	l := liveness{slots: make(map[*ir.Function][]slot, len(functions))}
	for _, f := range functions {
		l.slots[f.Function] = make([]slot, len(f.Args())+1)
	}
	for _, f := range functions {
		slots := l.slots[f.Function]
		for i, arg := range f.Args() {
			l.survey(&slots[i], arg)
		}
		for _, call := range f.calls {
			l.survey(&slots[len(f.Args())], call.Value)
			if _, takesResult := call.Bundle("clang.arc.attachedcall"); takesResult {
				l.markLive(&slots[len(f.Args())])
			}
		}
	}
	for len(l.pending) > 0 {
		s := l.pending[len(l.pending)-1]
		l.pending = l.pending[:len(l.pending)-1]
		for _, needed := range s.needs {
			l.markLive(needed)
		}
	}
	for _, f := range functions {
		if p, changes := planFor(f, l.slots[f.Function]); changes {
			c.Count("parameters removed", len(f.Args())-len(p.params))
			retire(f.apply(p)...)
			change = pipeline.ChangedInstructions
		}
	}
	return change
}

func (l *liveness) markLive(s *slot) {
	if !s.live {
		s.live, l.pending = true, append(l.pending, s)
	}
}

// survey notes what makes s live, by the uses of a value that it stands for.
func (l *liveness) survey(s *slot, v *ir.Value) {
	for u := range v.Uses() {
		receiver := l.receiver(u)
		if receiver == nil {
			l.markLive(s)
			return
		}
		receiver.needs = append(receiver.needs, s)
	}
}

// receiver returns the slot that a use passes its value to, or nil.
func (l *liveness) receiver(u *ir.Use) *slot {
	if call, ok := u.User().AsCall(); ok && u.Index() < call.NumArgs() {
		if slots := l.slots[call.Target()]; slots != nil {
			return &slots[u.Index()]
		}
	}
	if slots := l.slots[u.User().Function()]; slots != nil && u.User().Op() == ir.OpRet {
		return &slots[len(slots)-1]
	}
	return nil
}

func planFor(f candidate, slots []slot) (p plan, changes bool) {
	for i := range f.Args() {
		if slots[i].live {
			p.params = append(p.params, newParam{old: i})
		}
	}
	p.dropResult = !slots[len(f.Args())].live && !f.Signature().Result().IsVoid()
	return p, p.dropResult || len(p.params) < len(f.Args())
}
