// Package loopidiom replaces the stores of a loop that fills or copies an array by one call before it.
package loopidiom

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/induction"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/passes/loopform"
	"github.com/ir-opt/iropt/pipeline"
)

var (
	noMemset = &pipeline.Option[bool]{Flag: "disable-loop-idiom-memset", Doc: "Make no memset of a loop."}
	noMemcpy = &pipeline.Option[bool]{Flag: "disable-loop-idiom-memcpy", Doc: "Make no memcpy or memmove of a loop."}
)

// Pass is loop-idiom.
var Pass = pipeline.FunctionPass{
	Name:    "loop-idiom",
	Doc:     "Turns loops that fill or copy memory into memset, memcpy and memmove.",
	Run:     run,
	Needs:   loopform.Both(),
	Options: []pipeline.Setting{noMemset, noMemcpy},
}

// maxAccesses bounds the instructions of a loop that touch memory, all pairs of which may be compared.
const maxAccesses = 64

// A recognizer works on one loop at a time, and is a worker's scratch.
type recognizer struct {
	*induction.Analysis
	c        *pipeline.Context
	count    induction.Expr
	accesses []*ir.Value
	writes   []write
	replaced []*ir.Value
	eraser   local.Eraser
}

func run(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	e := looputil.Edit(c, f)
	if e == nil || e.Loops.HasIrreducibleCycle() || slices.Contains([]string{"memset", "memcpy", "memmove"}, f.Name()) {
		return pipeline.Unchanged
	}
	r := pipeline.Scratch[recognizer](c)
	r.c = c
	for l := range e.Simplified() {
		if l.IsInnermost() && r.findAccesses(l) && r.findWrites(l, e.Dom) && r.replaceWrites() {
			change = pipeline.ChangedInstructions
		}
	}
	return change
}

// findAccesses reports whether l writes memory, and runs its iterations to their ends.
func (r *recognizer) findAccesses(l *cfg.Loop) (writes bool) {
	r.accesses = r.accesses[:0]
	for _, b := range l.Blocks() {
		for v := range b.Instrs() {
			if !v.AlwaysContinues() || len(r.accesses) > maxAccesses {
				return false
			}
			if v.MayRead() || v.MayWrite() {
				r.accesses, writes = append(r.accesses, v), writes || v.MayWrite()
			}
		}
	}
	return writes
}

// findWrites collects the strided writes that run in every iteration, the last one too.
func (r *recognizer) findWrites(l *cfg.Loop, dom *cfg.DomTree) bool {
	r.Analysis, r.writes = nil, r.writes[:0]
	for _, v := range r.accesses {
		w, ok := describe(l, v)
		if !ok {
			continue
		}
		if r.Analysis == nil {
			r.Analysis = induction.Of(r.c.Cache, l)
			if r.count, ok = r.Count(); !ok || r.count.IsZero() {
				return false
			}
		}
		skips := func(exit induction.Exit) bool { return !dom.Dominates(v.Block(), exit.Block) }
		if !slices.ContainsFunc(r.Exits(), skips) && r.locate(&w) {
			r.writes = append(r.writes, w)
		}
	}
	return len(r.writes) > 0
}

func (r *recognizer) replaceWrites() bool {
	r.replaced = r.replaced[:0]
	for _, w := range r.writes {
		if slices.Contains(r.replaced, w.instrs[0]) {
			continue
		}
		if w = r.extend(w); w.size != w.stride.Abs().Uint64() {
			continue
		}
		if id := r.choose(w); id != intrinsic.None {
			r.emit(w, id)
			r.replaced = append(r.replaced, w.instrs...)
		}
	}
	for _, v := range r.replaced {
		r.eraser.Erase(v)
	}
	return len(r.replaced) > 0
}

// extend adds to a fill those of the same byte that follow it in memory, as the fields of a struct do.
func (r *recognizer) extend(w write) write {
	for w.fill != nil && w.size < w.stride.Abs().Uint64() {
		i := slices.IndexFunc(r.writes, func(next write) bool {
			d, ok := next.to.Start.Distance(w.to.Start)
			return ok && d.Uint64() == w.size && next.fill == w.fill && next.to.Base == w.to.Base &&
				next.stride.Eq(w.stride) && !slices.Contains(r.replaced, next.instrs[0])
		})
		if i < 0 {
			break
		}
		w.instrs, w.size = append(slices.Clip(w.instrs), r.writes[i].instrs...), w.size+r.writes[i].size
	}
	return w
}

// choose returns the intrinsic that can do all of w before the loop, if any.
func (r *recognizer) choose(w write) intrinsic.ID {
	aa := alias.Of(r.c.Cache).Across(r.Loop())
	for _, v := range r.accesses {
		if slices.Contains(w.instrs, v) || v == w.load && v.HasOneUse() || slices.Contains(r.replaced, v) {
			continue
		}
		touches := func(own *ir.Value) bool { return aa.ModRef(v, r.against(v, written(own))) != 0 }
		if slices.ContainsFunc(w.instrs, touches) || w.fill == nil && aa.MayWrite(v, r.against(v, w.source)) {
			return intrinsic.None
		}
	}
	id, name, disabled := intrinsic.Memcpy, "memcpy", noMemcpy
	if w.fill != nil {
		id, name, disabled = intrinsic.Memset, "memset", noMemset
	} else if aa.MayAlias(written(w.instrs[0]), r.against(w.instrs[0], w.source)) {
		// memmove is the same as the loop if each byte is read before it is written.
		ahead, ok := w.from.Start.Distance(w.to.Start)
		if !ok || w.from.Base != w.to.Base || ahead.IsNegative() != w.stride.IsNegative() {
			return intrinsic.None
		}
		id, name = intrinsic.Memmove, "memmove"
	}
	if disabled.Get(r.c) || !r.c.Target().Library.Has(r.Preheader().Function(), name) {
		return intrinsic.None
	}
	return id
}

func (r *recognizer) emit(w write, id intrinsic.ID) {
	width := w.stride.Width()
	lowest := func(at induction.Rec) *ir.Value {
		if w.stride.IsNegative() {
			return r.ExpandLike(at, r.At(at, r.count))
		}
		return r.ExpandLike(at, at.Start)
	}
	to, source := lowest(w.to), w.fill
	if source == nil {
		source = lowest(w.from)
	}
	length := r.Expand(r.Resize(r.count, width).Plus(apint.One(width)).Times(w.stride.Abs()))
	overloads := []*ir.Type{to.Type(), source.Type(), length.Type()}
	if w.fill != nil {
		overloads = slices.Delete(overloads, 1, 2)
	}
	b := ir.Before(r.Preheader().Terminator())
	b.Loc = w.instrs[0].Loc()
	call := b.Intrinsic(id, overloads, to, source, length, b.Module().Bool(false))
	call.AddAttrs(ir.OnParam(0), ir.AttrAlign.Of(uint64(w.toAlign)))
	if w.fill == nil {
		call.AddAttrs(ir.OnParam(1), ir.AttrAlign.Of(uint64(w.fromAlign)))
	}
	r.c.Count("loops replaced by "+call.Target().Intrinsic().String(), 1)
	r.c.Remark(pipeline.Passed, call.Value, "Transformed loop-strided store into a call to %s()", call.Target().Name())
}
