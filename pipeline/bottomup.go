package pipeline

import (
	"container/heap"
	"slices"
	"sync"

	"github.com/ir-opt/iropt/analysis/callgraph"
	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/internal/turn"
)

// bottomUp schedules a call-graph stage. A component is ready when its callees are finished, and a
// free worker takes the earliest that is ready, or helps an earlier one with its function passes.
//
// A pass may also wait for an earlier component that it did not call at the start. That cannot
// deadlock: the earliest unfinished component waits for none, and if it is not yet running, the
// worker that made it the earliest takes it next.
type bottomUp struct {
	run        *run
	groups     []group
	graph      *callgraph.Graph
	components []Component
	failure    firstFailure

	mu         sync.Mutex // guards the rest
	progress   sync.Cond
	ready      indexHeap
	shared     []*sharedBatch // those with jobs to start, by component
	unfinished int
}

// A sharedBatch is the function passes of a component with several functions.
type sharedBatch struct {
	*batch
	component int
	started   int
	running   sync.WaitGroup
}

func (r *run) runCallGraphStage(groups []group) {
	b := newBottomUp(r, groups)
	r.module.Freeze()
	workers := min(r.Workers, len(r.module.Functions()))
	parallel.For(workers, workers, func(worker, _ int) { b.work(r.context(worker)) })
	r.module.Thaw()

	change := Unchanged
	for i := range b.components {
		s := &b.components[i]
		change |= s.change
		r.main.log.absorb([]log{s.log})
		for _, f := range s.functions {
			private.IR.SetTurn(f, nil)
		}
	}
	if change != Unchanged {
		r.moduleChanged()
	}
	var finished []string
	for _, g := range groups {
		for _, s := range g.steps {
			if s.onModule != nil && !r.main.stopped() && !slices.Contains(finished, s.text) {
				finished = append(finished, s.text)
				r.runModulePass(s)
			}
		}
	}
}

func newBottomUp(r *run, groups []group) *bottomUp {
	graph := callgraph.New(r.module, callgraph.Options{Workers: r.Workers})
	n := len(graph.Components())
	b := &bottomUp{run: r, groups: groups, graph: graph, components: make([]Component, n), unfinished: n}
	b.progress.L = &b.mu
	for i, component := range graph.Components() {
		s := &b.components[i]
		s.stage, s.index, s.turn, s.functions = b, i, turn.New(i), slices.Clip(component.Functions)
		for _, f := range s.functions {
			private.IR.SetTurn(f, s.turn)
			state := &r.states[f.ID()]
			clear(state.quiet[:]) // its callees are about to gain attributes
			s.members = append(s.members, member{state: state})
			for _, callee := range graph.Callees(f) {
				if j := graph.ComponentOf(callee); j >= 0 && j != i {
					b.components[j].callers = append(b.components[j].callers, int32(i))
					s.unfinishedCallees++
				}
			}
		}
		if s.unfinishedCallees == 0 {
			b.ready = append(b.ready, i) // a sorted slice is a heap
		}
	}
	return b
}

func (b *bottomUp) work(c *Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.unfinished > 0 {
		switch {
		case len(b.shared) > 0 && (len(b.ready) == 0 || b.shared[0].component < b.ready[0]):
			b.help(c, b.shared[0])
		case len(b.ready) > 0:
			s := &b.components[heap.Pop(&b.ready).(int)]
			b.mu.Unlock()
			b.runComponent(c, s)
			b.mu.Lock()
			b.release(s)
		default:
			b.progress.Wait()
		}
	}
}

func (b *bottomUp) runComponent(c *Context, s *Component) {
	defer s.turn.End()
	if b.failure.isBefore(s.index) || c.Canceled() {
		return
	}
	c.log = &s.log
	c.Cache.Reset(nil)
	c.recycle()
	for _, f := range s.functions {
		compact(f)
		f.SetArena(&c.arena)
	}
	s.runGroups(c, b.groups)
	for _, f := range s.functions {
		c.finish(f)
		f.SetArena(nil)
	}
	if c.Failed() {
		b.failure.record(s.index)
	}
}

// release readies the callers of a finished component. The lock is held.
func (b *bottomUp) release(s *Component) {
	for _, i := range s.callers {
		if b.components[i].unfinishedCallees--; b.components[i].unfinishedCallees == 0 {
			heap.Push(&b.ready, int(i))
		}
	}
	if b.unfinished--; b.unfinished == 0 || len(b.ready) > 0 {
		b.progress.Broadcast()
	}
}

// share runs a component's batch on its worker and on any that are free.
func (b *bottomUp) share(c *Context, component int, jobs *batch) {
	shared := &sharedBatch{batch: jobs, component: component}
	b.mu.Lock()
	at, _ := slices.BinarySearchFunc(b.shared, component, func(s *sharedBatch, component int) int { return s.component - component })
	b.shared = slices.Insert(b.shared, at, shared)
	b.progress.Broadcast()
	for shared.started < len(shared.order) {
		b.help(c, shared)
	}
	b.mu.Unlock()
	shared.running.Wait()
}

// help runs the next job of a batch. The lock is held before and after.
func (b *bottomUp) help(c *Context, shared *sharedBatch) {
	job := shared.started
	if shared.started++; shared.started == len(shared.order) {
		b.shared = slices.DeleteFunc(b.shared, func(s *sharedBatch) bool { return s == shared })
	}
	shared.running.Add(1)
	b.mu.Unlock()
	shared.runJob(c, job)
	shared.running.Done()
	b.mu.Lock()
}

type indexHeap []int

func (h indexHeap) Len() int           { return len(h) }
func (h indexHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h indexHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *indexHeap) Push(x any)        { *h = append(*h, x.(int)) }

func (h *indexHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
