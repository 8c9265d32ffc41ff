package sroa

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// A partition is a range of the alloca that no unsplittable slice crosses the ends of.
type partition struct {
	begin, end int64
	slices     []*slice // all that overlap it
	layout
	alloca *ir.Value
}

func (p *partition) size() int64 { return p.end - p.begin }

// clip returns the part of sl that is in p, counted from p's start.
func (p *partition) clip(sl *slice) (offset, size int64) {
	begin := max(sl.begin, p.begin)
	return begin - p.begin, min(sl.end, p.end) - begin
}

func compareSlices(a, b slice) int {
	switch {
	case a.begin != b.begin:
		return cmp.Compare(a.begin, b.begin)
	case a.splittable == b.splittable:
		return cmp.Compare(b.end, a.end)
	case a.splittable:
		return 1
	}
	return -1
}

// pinInnerAccesses makes a load or store unsplittable unless it spans all the slices that overlap it
// and each other. So the fields of a struct cut up its copies, and not the reverse.
func (s *splitter) pinInnerAccesses() {
	for rest := s.slices; len(rest) > 0; {
		begin, end, n := rest[0].begin, rest[0].end, 1
		for ; n < len(rest) && rest[n].begin < end; n++ {
			end = max(end, rest[n].end)
		}
		for i := range rest[:n] {
			if sl := &rest[i]; sl.user.Op() != ir.OpCall && (sl.begin != begin || sl.end != end) {
				sl.splittable = false
			}
		}
		rest = rest[n:]
	}
}

// splitBudget bounds the instructions that the pieces of copies, and of lifetime markers, may come to.
func (s *splitter) splitBudget() int { return 4096 + 32*len(s.slices) }

// partition finds the partitions of the alloca at hand. It gives up if cutting copies along them would
// multiply the code.
func (s *splitter) partition() bool {
	slices.SortStableFunc(s.slices, compareSlices)
	s.pinInnerAccesses()
	slices.SortStableFunc(s.slices, compareSlices)
	s.partitions, s.members = s.partitions[:0], s.members[:0]
	budget := s.splitBudget()
	active, rest := s.active[:0], s.slices // active slices reach past the last partition
	for position := int64(0); len(rest) > 0 || len(active) > 0; {
		p, taken := nextPartition(position, active, rest)
		for i := range taken {
			active = append(active, &rest[i])
		}
		first := len(s.members)
		if s.members = append(s.members, active...); len(s.members) > budget {
			return false
		}
		p.slices = s.members[first:]
		s.partitions = append(s.partitions, p)
		position, rest = p.end, rest[taken:]
		active = slices.DeleteFunc(active, func(sl *slice) bool { return sl.end <= position })
	}
	s.active = active
	return true
}

// nextPartition returns the partition at or after position, and how many of the rest begin in it.
func nextPartition(position int64, active []*slice, rest []slice) (p partition, taken int) {
	reach := position
	for _, sl := range active {
		reach = max(reach, sl.end)
	}
	switch {
	case len(rest) == 0:
		return partition{begin: position, end: reach}, 0
	case len(active) == 0:
		position = rest[0].begin
	case rest[0].begin > position:
		return partition{begin: position, end: min(reach, rest[0].begin)}, 0
	}
	p = partition{begin: position, end: rest[0].end}
	for taken = 1; taken < len(rest) && rest[taken].begin < p.end; taken++ {
		switch next := rest[taken]; {
		case next.splittable == rest[0].splittable:
			p.end = max(p.end, next.end)
		case !next.splittable:
			p.end = next.begin
			return p, taken
		}
	}
	return p, taken
}
