package wasmir

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/wasm"
	"github.com/ir-opt/iropt/wasm/internal/codegen"
)

// A run is consecutive values of a switch that have one target.
type run struct {
	first, last int64
	target      *ir.Block
}

// multiway lowers a switch to tables where its cases are dense, and to comparisons elsewhere.
func (s *selector) multiway(sw ir.Switch) {
	width := sw.Condition().Type().Width()
	x := s.operand(0)
	if s.err != nil {
		return
	}
	signed := width == bitsOf(x.Type)
	cases := slices.Grow(s.cases[:0], sw.NumCases())
	for value, target := range sw.Cases() {
		c, _ := value.Int64()
		if !signed {
			c &= 1<<width - 1
		}
		cases = append(cases, run{c, c, target})
	}
	slices.SortFunc(cases, func(a, b run) int { return cmp.Compare(a.first, b.first) })
	runs := cases[:0]
	for _, c := range cases {
		if n := len(runs); n > 0 && runs[n-1].target == c.target && runs[n-1].last+1 == c.first {
			runs[n-1].last = c.last
		} else {
			runs = append(runs, c)
		}
	}
	s.cases = cases
	otherwise := sw.Default()
	if n := len(runs); n > 0 && otherwise.First().Op() == ir.OpUnreachable {
		runs, otherwise = runs[:n-1], runs[n-1].target
	}
	s.search(s.extended(x, width, signed), clusterRuns(runs, x.Type), otherwise)
}

// clusterRuns returns groups of runs that are worth a table, and groups of one.
func clusterRuns(runs []run, t wasm.ValType) (clusters [][]run) {
	// An entry of a table takes a byte.
	const comparisonSize, lookAhead = 8, 32
	tableSize := uint64(10)
	if t == wasm.I64 {
		tableSize += 2 * comparisonSize
	}
	for len(runs) > 0 {
		n := 1
		for i := 1; i < min(len(runs), n+lookAhead); i++ {
			span, compared := uint64(runs[i].last-runs[0].first), uint64(i+1)*comparisonSize
			if span > compared+8*comparisonSize {
				break
			} else if span+tableSize < compared {
				n = i + 1
			}
		}
		clusters, runs = append(clusters, runs[:n]), runs[n:]
	}
	return clusters
}

func (s *selector) search(x *node, clusters [][]run, otherwise *ir.Block) {
	const mostInTurn = 8
	if len(clusters) > mostInTurn {
		middle, below, above := len(clusters)/2, s.g.NewBlock(), s.g.NewBlock()
		s.branch(s.with(wasm.OpI32LtS, x, clusters[middle][0].first), codegen.Target{Block: below}, codegen.Target{Block: above})
		s.at = below
		s.search(x, clusters[:middle], otherwise)
		s.at = above
		s.search(x, clusters[middle:], otherwise)
		return
	}
	if len(clusters) == 0 {
		s.g.Jump(s.at, s.target(otherwise))
	}
	for i, cluster := range clusters {
		next := s.target(otherwise)
		if i < len(clusters)-1 {
			next = codegen.Target{Block: s.g.NewBlock()}
		}
		switch r := cluster[0]; {
		case len(cluster) > 1:
			s.table(x, cluster, otherwise, next)
		case r.first == r.last:
			s.branch(s.compare(ir.EQ, bitsOf(x.Type), x, s.integer(x.Type, r.first)), s.target(r.target), next)
		default:
			s.branch(s.with(wasm.OpI32LeU, s.add(x, s.integer(x.Type, -r.first)), r.last-r.first), s.target(r.target), next)
		}
		s.at = next.Block
	}
}

// table goes to next for a value outside the runs, and to otherwise for one between them.
func (s *selector) table(x *node, runs []run, otherwise *ir.Block, next codegen.Target) {
	first, last := runs[0].first, runs[len(runs)-1].last
	isLast := next.Block == s.start(otherwise)
	if subtractionSize := int64(3); first > 0 && first <= subtractionSize && isLast {
		first = 0
	}
	index := s.add(x, s.integer(x.Type, -first))
	if x.Type == wasm.I64 {
		if activeBits(index) > 32 {
			within := s.g.NewBlock()
			s.branch(s.with(wasm.OpI32LeU, index, last-first), codegen.Target{Block: within}, next)
			s.at = within
		}
		index = s.wrap(index)
	}
	targets, numbers := append(s.targets[:0], next), map[*codegen.Block]int{next.Block: 0}
	number := func(b *ir.Block) int {
		n, known := numbers[s.start(b)]
		if !known {
			n, numbers[s.start(b)], targets = len(targets), len(targets), append(targets, s.target(b))
		}
		return n
	}
	table := make([]int, 0, last-first+2)
	for _, r := range runs {
		for len(table) < int(r.first-first) {
			table = append(table, number(otherwise))
		}
		for len(table) <= int(r.last-first) {
			table = append(table, number(r.target))
		}
	}
	s.g.Table(s.at, index, targets, append(table, 0))
	s.targets = targets
}
