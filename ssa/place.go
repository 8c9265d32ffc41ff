package ssa

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// placement finds the blocks in which one slot after another needs phis.
type placement struct {
	frontiers  cfg.Frontiers
	ready      bool // whether frontiers is of this function
	firstStore ir.BlockMap[*ir.Value]
	liveIn     ir.BlockMap[bool]
	defining   []*ir.Block
	live       []*ir.Block
	joins      []*ir.Block
}

// placePhis gives the alloca at hand empty phis in the iterated frontier of its stores, where it is
// live. Liveness costs as much as the live range, which is quadratic for many long ones. So it has a
// budget, past which the whole frontier gets phis and finishPhis removes the needless ones.
func (p *Promoter) placePhis(alloca *ir.Value) {
	pl := &p.placement
	pl.findExposedLoads(p.loads, p.stores)
	if len(pl.live) == 0 {
		return
	}
	var accept func(*ir.Block) bool
	if pl.spreadLiveness(256 + 16*len(p.loads)) {
		accept = pl.liveIn.Get
	}
	if !pl.ready {
		pl.frontiers.Compute(p.dominators())
		pl.ready = true
	}
	pl.joins = pl.frontiers.AppendIterated(pl.joins[:0], pl.defining, accept)
	slices.SortFunc(pl.joins, func(a, b *ir.Block) int { return cmp.Compare(a.ID(), b.ID()) })
	for i, b := range pl.joins {
		phi := b.NewPhi(p.loads[0].Type(), b.NumPreds())
		phi.SetName(alloca.Name() + "." + strconv.Itoa(i))
		p.slotOf.Set(phi.Value, p.slotOf.Get(alloca))
		p.phis = append(p.phis, phi)
	}
}

// findExposedLoads lists the blocks that store, and those that load before they store.
func (pl *placement) findExposedLoads(loads, stores []*ir.Value) {
	pl.firstStore.Reset()
	pl.liveIn.Reset()
	pl.defining, pl.live = pl.defining[:0], pl.live[:0]
	for _, store := range stores {
		first := pl.firstStore.At(store.Block())
		if *first == nil {
			pl.defining = append(pl.defining, store.Block())
		}
		if *first == nil || store.ComesBefore(*first) {
			*first = store
		}
	}
	for _, load := range loads {
		if first := pl.firstStore.Get(load.Block()); first == nil || load.ComesBefore(first) {
			pl.markLive(load.Block())
		}
	}
}

func (pl *placement) markLive(b *ir.Block) {
	if live := pl.liveIn.At(b); !*live {
		*live = true
		pl.live = append(pl.live, b)
	}
}

// spreadLiveness marks the blocks that lead to a load without a store, and reports whether a budget
// of edges was enough.
func (pl *placement) spreadLiveness(budget int) bool {
	for i := 0; i < len(pl.live); i++ {
		for pred := range pl.live[i].Preds() {
			if budget--; budget < 0 {
				return false
			}
			if pl.firstStore.Get(pred) == nil {
				pl.markLive(pred)
			}
		}
	}
	return true
}
