package local

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/ir"
)

// FoldSingleEntryPhis replaces the phis of a block that has at most one predecessor by their values,
// and reports whether there were any. Other blocks are left alone.
func FoldSingleEntryPhis(b *ir.Block) bool {
	if !b.HasPhis() || b.HasPreds() && b.UniquePred() == nil {
		return false
	}
	for phi := range b.Phis() {
		phi.ReplaceAndErase(phi.CommonValue())
	}
	return true
}

// MergeDuplicatePhis replaces each phi of b that has the same entries in the same order as an earlier
// one, and returns how many it erased.
func MergeDuplicatePhis(b *ir.Block) (erased int) {
	// Merging can make more phis equal. The rounds are bounded to keep a long chain of those linear.
	const maxRounds = 8
	type hashed struct {
		phi  ir.Phi
		hash uint64
	}
	if !b.HasPhis() || b.First().Next().Op() != ir.OpPhi {
		return 0
	}
	phis := make([]hashed, 0, 16)
	for round, before := 0, -1; round < maxRounds && before != erased; round++ {
		before, phis = erased, phis[:0]
		for phi := range b.Phis() {
			phis = append(phis, hashed{phi, hashEntries(phi)})
		}
		slices.SortStableFunc(phis, func(x, y hashed) int { return cmp.Compare(x.hash, y.hash) })
		// Hashes differ from run to run, so all pairs are found before any is replaced.
		var pairs [][2]ir.Phi
		for i, kept := 1, 0; i < len(phis); i++ {
			if phis[i].hash != phis[kept].hash || !phis[i].phi.IdenticalWhenDefined(phis[kept].phi.Value, 0) {
				kept = i
			} else {
				pairs = append(pairs, [2]ir.Phi{phis[kept].phi, phis[i].phi})
			}
		}
		slices.SortFunc(pairs, func(x, y [2]ir.Phi) int { return cmp.Compare(x[1].ID(), y[1].ID()) })
		for _, pair := range pairs {
			pair[0].SetFlags(pair[0].Flags() & pair[1].Flags())
			pair[1].ReplaceAndErase(pair[0].Value)
		}
		erased += len(pairs)
	}
	return erased
}

func hashEntries(phi ir.Phi) uint64 {
	hash := intern.MixPointer(0, phi.Type())
	for value, pred := range phi.Incoming() {
		hash = intern.MixPointer(intern.MixPointer(hash, value), pred)
	}
	return hash
}
