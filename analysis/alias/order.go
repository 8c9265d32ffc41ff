package alias

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
)

// This file ranks the strongly connected components of the CFG, by Tarjan's algorithm, so that no
// path leads from a block to one of a higher rank. That answers "cannot reach" in constant time.

type blockRank struct {
	rank   int32 // from 1; 0 for a block that is unreachable, new or not finished
	low    int32
	cyclic bool
}

type ranking struct {
	blocks ir.BlockMap[blockRank]
	open   []*ir.Block
	frames []rankFrame
}

type rankFrame struct {
	block        *ir.Block
	number, left int32
}

var rankingKey = &analysis.Key[ranking]{Name: "block-ranks", OnlyCFG: true,
	Compute: func(_ *analysis.Cache, f *ir.Function, r *ranking) { r.compute(f) }}

func (r *ranking) compute(f *ir.Function) {
	r.blocks.Reset()
	var entered, ranked int32
	enter := func(b *ir.Block) {
		entered++
		r.blocks.Set(b, blockRank{low: entered})
		r.open = append(r.open, b)
		r.frames = append(r.frames, rankFrame{b, entered, int32(b.NumSuccs())})
	}
	for enter(f.Entry()); len(r.frames) > 0; {
		top := &r.frames[len(r.frames)-1]
		if top.left == 0 {
			if r.blocks.Get(top.block).low == top.number {
				ranked++
				r.close(top.block, ranked)
			}
			r.frames = r.frames[:len(r.frames)-1]
			continue
		}
		// Taking the last successor first ranks landing pads after the normal path.
		succ := top.block.Succ(int(top.left - 1))
		known, ok := r.blocks.Lookup(succ)
		if !ok {
			enter(succ)
			continue
		}
		if top.left--; known.rank == 0 {
			own := r.blocks.At(top.block)
			own.low, own.cyclic = min(own.low, known.low), true
		}
	}
}

// close gives a rank to the component whose first block is root.
func (r *ranking) close(root *ir.Block, rank int32) {
	for b := (*ir.Block)(nil); b != root; {
		b, r.open = r.open[len(r.open)-1], r.open[:len(r.open)-1]
		r.blocks.At(b).rank = rank
	}
}

func (o Oracle) rankOf(b *ir.Block) blockRank {
	if o.anyOrder {
		return blockRank{}
	}
	return rankingKey.Of(o.cache).blocks.Get(b)
}

// InCycle reports whether a block may run more than once.
func (o Oracle) InCycle(b *ir.Block) bool {
	if b.IsEntry() {
		return false
	}
	r := o.rankOf(b)
	return r.cyclic || r.rank == 0
}

// staysBefore reports whether a is another instruction than b, and never runs after it.
func (o Oracle) staysBefore(a, b *ir.Value) bool {
	if a == nil || a.Block() == nil || b.Block() == nil {
		return false
	}
	if a.Block() == b.Block() {
		return a.ComesBefore(b) && !o.InCycle(a.Block())
	}
	rank := o.rankOf(b.Block()).rank
	return rank > 0 && o.rankOf(a.Block()).rank > rank
}

// MayFollow reports whether the instruction later may run after earlier.
func (o Oracle) MayFollow(later, earlier *ir.Value) bool { return !o.staysBefore(later, earlier) }

// earlier returns one of two instructions such that what stays before it stays before both. The
// first may be nil.
func (o Oracle) earlier(a, b *ir.Value) *ir.Value {
	if a == nil || o.staysBefore(b, a) || o.rankOf(b.Block()).rank == 0 {
		return b
	}
	return a
}
