package cfg_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/internal/randcfg"
	"github.com/ir-opt/iropt/ir"
	"pgregory.net/rapid"
)

type blockSet = map[*ir.Block]bool

// reach returns the blocks that starts lead to without passing avoid.
func reach(starts []*ir.Block, avoid *ir.Block, backward bool) blockSet {
	seen := blockSet{}
	for work := slices.Clone(starts); len(work) > 0; work = work[1:] {
		if b := work[0]; b != avoid && !seen[b] {
			if seen[b] = true; backward {
				work = slices.AppendSeq(work, b.Preds())
			} else {
				work = slices.AppendSeq(work, b.Succs())
			}
		}
	}
	return seen
}

func sameBlocks(got []*ir.Block, want blockSet) bool {
	set := blockSet{}
	for _, b := range got {
		set[b] = true
	}
	return len(got) == len(want) && maps.Equal(set, want)
}

// checkTree holds a tree to the definition: a dominates the blocks that are cut off without it.
func checkTree(t *rapid.T, tree *cfg.Tree, blocks, roots []*ir.Block, backward bool) {
	for _, a := range blocks {
		without := reach(roots, a, backward)
		for _, b := range blocks {
			if tree.Dominates(a, b) == without[b] {
				t.Fatalf("Dominates(%s, %s) = %v", a.Name(), b.Name(), without[b])
			}
		}
	}
}

func TestDominators(t *testing.T) {
	var dom cfg.DomTree
	var post cfg.PostDomTree
	randcfg.Check(t, func(t *rapid.T, f *ir.Function, blocks []*ir.Block) {
		checkTree(t, &dom.Compute(f).Tree, blocks, blocks[:1], false)
		roots := post.Compute(f).Roots()
		checkTree(t, &post.Tree, blocks, roots, true)
		if len(reach(roots, nil, true)) != len(blocks) {
			t.Fatal("a block reaches no root")
		}
		for _, a := range roots {
			from := reach([]*ir.Block{a}, nil, false)
			if slices.ContainsFunc(roots, func(b *ir.Block) bool { return b != a && from[b] }) {
				t.Fatalf("root %s is redundant", a.Name())
			}
		}
	})
}

func TestPostorder(t *testing.T) {
	randcfg.Check(t, func(t *rapid.T, f *ir.Function, blocks []*ir.Block) {
		post := cfg.NewPostDomTree(f)
		order := slices.Collect(post.Postorder())
		for _, b := range blocks {
			if at := slices.Index(order, b); at < 0 || slices.Contains(order[:at], post.IDom(b)) {
				t.Fatalf("%s is missing, or after its post-dominator", b.Name())
			}
		}
	})
}

func TestCriticalEdges(t *testing.T) {
	randcfg.Check(t, func(t *rapid.T, f *ir.Function, blocks []*ir.Block) {
		for _, b := range blocks {
			for i := range b.NumSuccs() {
				if want := b.NumSuccs() > 1 && b.Succ(i).NumPreds() > 1; cfg.IsCriticalEdge(b, i) != want {
					t.Fatalf("edge %d of %s: want %v", i, b.Name(), want)
				}
			}
		}
	})
}

func TestFrontiers(t *testing.T) {
	var frontiers cfg.Frontiers
	randcfg.Check(t, func(t *rapid.T, f *ir.Function, blocks []*ir.Block) {
		dom := cfg.NewDomTree(f)
		frontiers.Compute(dom)
		frontierOf := func(a *ir.Block) blockSet {
			set := blockSet{}
			for b := range dom.Subtree(a) {
				for succ := range b.Succs() {
					if !dom.StrictlyDominates(a, succ) {
						set[succ] = true
					}
				}
			}
			return set
		}
		for _, a := range blocks {
			if !sameBlocks(frontiers.Append(nil, a), frontierOf(a)) {
				t.Fatalf("wrong frontier of %s", a.Name())
			}
		}
		defining, want := rapid.SliceOfN(rapid.SampledFrom(blocks), 1, 3).Draw(t, "defining"), blockSet{}
		for range blocks {
			for _, b := range slices.AppendSeq(slices.Clone(defining), maps.Keys(want)) {
				maps.Copy(want, frontierOf(b))
			}
		}
		if !sameBlocks(frontiers.AppendIterated(nil, defining, nil), want) {
			t.Fatal("wrong iterated frontier")
		}
	})
}

func TestLoops(t *testing.T) {
	var loops cfg.Loops
	randcfg.Check(t, func(t *rapid.T, f *ir.Function, blocks []*ir.Block) {
		dom := cfg.NewDomTree(f)
		loops.Compute(dom)
		for header := range dom.Preorder() {
			latches := slices.DeleteFunc(slices.Collect(header.Preds()), func(b *ir.Block) bool {
				return !dom.IsReachable(b) || !dom.Dominates(header, b)
			})
			if loops.IsHeader(header) != (len(latches) > 0) {
				t.Fatalf("IsHeader(%s) is wrong", header.Name())
			}
			if len(latches) == 0 {
				continue
			}
			l, want := loops.Of(header), reach(latches, header, true)
			want[header] = true
			maps.DeleteFunc(want, func(b *ir.Block, _ bool) bool { return !dom.IsReachable(b) })
			if !sameBlocks(l.Blocks(), want) || l.Blocks()[0] != header ||
				slices.ContainsFunc(blocks, func(b *ir.Block) bool { return l.Contains(b) != want[b] }) {
				t.Fatalf("wrong blocks in loop %s", header.Name())
			}
		}
	})
}

func TestSplittingKeepsAnalyses(t *testing.T) {
	randcfg.Check(t, func(t *rapid.T, f *ir.Function, _ []*ir.Block) {
		dom := cfg.NewDomTree(f)
		e := cfg.Editor{Dom: dom, Loops: cfg.NewLoops(dom)}
		for range 6 {
			b := rapid.SampledFrom(slices.Collect(f.Blocks())).Draw(t, "block")
			switch preds := slices.Collect(b.Preds()); rapid.IntRange(0, 2).Draw(t, "edit") {
			case 0:
				e.SplitBlock(b.Terminator(), "tail")
			case 1:
				if b.NumSuccs() > 0 {
					e.SplitEdge(b, b.NumSuccs()-1)
				}
			default:
				// A header's edges must be all back edges or none, or else one loop becomes two.
				l := e.Loops.Of(b)
				e.SplitPreds(b, slices.DeleteFunc(preds, func(pred *ir.Block) bool {
					return l.Header() == b && l.Contains(pred) != l.Contains(b.Label().FirstUse().User().Block())
				}), ".split")
			}
			fresh := cfg.NewDomTree(f)
			if !dom.Equal(fresh) || !e.Loops.Equal(cfg.NewLoops(fresh)) {
				t.Fatalf("stale after editing %s: dominators equal: %v", b.Name(), dom.Equal(fresh))
			}
			checkTree(t, &dom.Tree, slices.Collect(f.Blocks()), []*ir.Block{f.Entry()}, false)
		}
	})
}

func TestDominanceSurvivesRelabelling(t *testing.T) {
	m := ir.NewModule()
	f := m.AddFunction("f", ir.FuncOf(m.Void()))
	ir.AtEnd(f.NewBlock("entry")).RetVoid()
	e := cfg.Editor{Dom: cfg.NewDomTree(f)}
	for range 2000 {
		e.SplitBlock(f.Entry().Terminator(), "")
	}
	for b := f.Entry(); b.Next() != nil; b = b.Next() {
		if !e.Dom.Dominates(b, b.Next()) || e.Dom.Dominates(b.Next(), b) {
			t.Fatalf("block %d and its successor are out of order", b.ID())
		}
	}
}
