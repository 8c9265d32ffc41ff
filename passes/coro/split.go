package coro

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/ssa"
)

// Split is the pass coro-split.
var Split = pipeline.CallGraphPass{
	Name:     "coro-split",
	Doc:      "Lays out the frame of each coroutine, and splits it into a ramp and functions that resume and destroy it.",
	Run:      runSplit,
	Required: true,
}

// A coroutine is a function while it is being split.
type coroutine struct {
	c         *pipeline.Context
	f         *ir.Function
	id, begin ir.Call
	failed    bool

	points    []point
	ends      []ir.CoroEnd // each is last in its block but for a branch, as are begin and the transfers
	transfers []ir.Call    // the calls that resume another coroutine in place of suspending
	frees     []ir.Call

	dom       *cfg.DomTree
	frameless ir.BlockMap[bool] // the blocks in which the frame may be freed, or in use on another thread
	frame     layout
	index     field // says at which point the coroutine is suspended
	spills    []*spill
	parts     [len(roleNames)]*ir.Function

	// These have tables as large as the function, so they are shared by all that need one briefly.
	cloner  ir.Cloner
	updater ssa.Updater
}

func runSplit(c *pipeline.Context, s *pipeline.Component) (change pipeline.Change) {
	for _, f := range s.Functions() {
		if !f.Has(ir.AttrPresplitCoroutine) {
			continue
		}
		co := &coroutine{c: c, f: f}
		if co.split(); co.failed {
			return pipeline.ChangedCFG
		}
		f.RemoveAttrs(ir.OnFunc, ir.AttrPresplitCoroutine)
		s.Changed(f)
		for _, part := range co.parts {
			if part != nil {
				s.Add(part)
				s.Changed(part)
			}
		}
		change = pipeline.ChangedCFG
	}
	return change
}

// refuse reports the first reason why the coroutine cannot be split.
func (co *coroutine) refuse(at *ir.Value, reason string) {
	if !co.failed {
		co.c.Errorf(at, "cannot lower the coroutine '%s': %s", co.f.Name(), reason)
	}
	co.failed = true
}

func (co *coroutine) split() {
	if calls := callsOf(co.f, otherForms...); len(calls) > 0 {
		co.refuse(calls[0].Value, "only the switched-resume form is supported, and it calls "+calls[0].Target().Name())
		return
	}
	removeDeadPaths(co.f)
	begins := ownBegins(co.f)
	if len(begins) == 0 {
		co.abandon()
		return
	}
	if len(begins) > 1 {
		co.refuse(begins[1].Value, "it begins more than once")
	}
	co.begin, co.id = begins[0], ir.Call{Value: begins[0].Arg(0)}
	for _, step := range []func(){co.normalize, co.moveLocals, co.spillValues, co.recordState, co.addParts, co.finishRamp} {
		if !co.failed {
			step()
		}
	}
}

// abandon lowers a coroutine that never gets as far as to begin.
func (co *coroutine) abandon() {
	co.lowerAwaits()
	for _, call := range callsOf(co.f, intrinsic.CoroSuspend, intrinsic.CoroFrame) {
		call.ReplaceAndErase(ir.Poison(call.Type()))
	}
	co.frame = newLayout(co.f.Module())
	co.answerLayoutQueries()
	co.removeMarkers()
}

// recordState makes the coroutine say in its frame where it is suspended, and whether it is done.
func (co *coroutine) recordState() {
	m := co.f.Module()
	width := 8
	for len(co.points) > 1<<width {
		width *= 2
	}
	co.index = co.frame.addValue(m.Int(width))
	co.answerLayoutQueries()

	record := func(at *ir.Value, index int, done bool) {
		b := ir.Before(at)
		if done {
			b.Store(ir.Zero(m.Ptr()), co.begin.Value)
		}
		if index >= 0 {
			co.index.store(b, co.begin.Value, ir.ConstInt(co.index.t, int64(index)))
		}
	}
	for i, p := range co.points {
		record(p.save, i, p.final)
	}
	// An exception that leaves the body leaves the coroutine at its final suspension, unless it has its own.
	if slices.ContainsFunc(co.points, func(p point) bool { return isUnwound(ir.Call{Value: p.suspend}) }) {
		return
	}
	final := slices.IndexFunc(co.points, func(p point) bool { return p.final })
	for _, end := range co.ends {
		if end.IsUnwind() && co.hasFrame(end.Value) {
			record(end.Value, final, true)
		}
	}
}

func (co *coroutine) hasFrame(at *ir.Value) bool { return co.dom.InstrDominates(co.begin.Value, at) }

// atBegin returns a builder for what is to happen as soon as there is a frame.
func (co *coroutine) atBegin() *ir.Builder { return ir.Before(co.begin.Block().Terminator()) }

func (co *coroutine) answerLayoutQueries() {
	for _, query := range callsOf(co.f, intrinsic.CoroSize, intrinsic.CoroAlign) {
		answer := co.frame.size()
		if query.Intrinsic() == intrinsic.CoroAlign {
			answer = uint64(co.frame.align)
		}
		query.ReplaceAndErase(ir.ConstUint(query.Type(), answer))
	}
}

// addParts makes the parts, and tells the frame and llvm.coro.id of them.
func (co *coroutine) addParts() {
	if len(co.points) == 0 {
		return
	}
	m := co.f.Module()
	roles := []role{resume, destroy}
	if co.mayBeElided() {
		roles = append(roles, cleanup)
	}
	var table []*ir.Value
	for _, r := range roles {
		co.parts[r] = co.declarePart(r)
		table = append(table, genericAddress(&co.parts[r].Global))
	}
	for _, r := range roles {
		co.outline(co.parts[r], r).finish()
	}

	b, destroyer := co.atBegin(), table[destroy]
	if co.mayBeElided() {
		destroyer = b.Select(b.Intrinsic(intrinsic.CoroAlloc, nil, co.id.Value).Value, destroyer, table[cleanup])
	}
	b.Store(table[resume], co.begin.Value)
	b.Store(destroyer, offsetBy(b, co.begin.Value, partOffset(m, destroy)))

	resumers := newPrivateConstant(co.f.Name()+".resumers", ir.ConstAggregate(ir.ArrayOf(m.Ptr(), uint64(len(table))), table...))
	co.f.AddHelper(resumers)
	co.id.SetOperand(idCoroutine, genericAddress(&co.f.Global))
	co.id.SetOperand(idParts, genericAddress(resumers))
}

// mayBeElided reports whether the coroutine asks before it allocates its frame.
func (co *coroutine) mayBeElided() bool { return len(usersOf(co.id.Value, intrinsic.CoroAlloc)) > 0 }

// finishRamp leaves of the function what runs up to the first suspension.
func (co *coroutine) finishRamp() {
	co.c.Count("coroutines split", 1)
	co.c.Remark(pipeline.Passed, co.id.Value, "Split '%s' (frame_size=%d, align=%d)", co.f.Name(), co.frame.size(), co.frame.align)
	co.removeMarkers()
	declareLocals(co.begin.Value, co.begin.Block().Terminator())
	co.begin.RemoveAttrs(ir.OnFunc, ir.AttrNoDuplicate)
	co.begin.AddAttrs(ir.OnResult, ir.AttrNonNull.Attr())
	switch {
	case len(co.points) > 0:
	case co.mayBeElided():
		moveToStack(co.id, co.begin, co.frame.size(), co.frame.align)
	default:
		co.begin.ReplaceAndErase(lowerLeftover(co.begin))
	}
	removeDeadPaths(co.f)
}

// removeMarkers lowers the intrinsics that mean nothing more in the ramp.
func (co *coroutine) removeMarkers() {
	for _, call := range callsOf(co.f, intrinsic.CoroSave, intrinsic.CoroEnd, intrinsic.CoroIsInRamp) {
		if call.Intrinsic() == intrinsic.CoroIsInRamp {
			call.ReplaceAllUsesWith(co.f.Module().Bool(true))
		} else if call.HasResult() {
			call.ReplaceAllUsesWith(ir.Zero(call.Type()))
		}
		call.Erase()
	}
}
