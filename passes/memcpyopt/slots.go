package memcpyopt

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// slotUsers are the instructions that use an alloca or a pointer into it.
type slotUsers struct {
	pointers, accesses, markers []*ir.Value
	addressSeen                 bool
}

// collect fails if the slot escapes, is promised not to change, or has too many users.
func (s *slotUsers) collect(slot *ir.Value) bool {
	*s = slotUsers{pointers: append(s.pointers[:0], slot), accesses: s.accesses[:0], markers: s.markers[:0]}
	budget := maxScan
	for i := 0; i < len(s.pointers); i++ {
		for u := range s.pointers[i].Uses() {
			own, result := alias.UseCaptures(u)
			if budget--; budget < 0 || own&ir.CapturesProvenance != 0 || u.User().Intrinsic() == intrinsic.InvariantStart {
				return false
			}
			s.addressSeen = s.addressSeen || own != 0
			user := u.User()
			if result != 0 && !slices.Contains(s.pointers, user) {
				s.pointers = append(s.pointers, user)
			}
			if user.IsLifetimeMarker() {
				s.markers = append(s.markers, user)
			} else if !user.Op().IsPure() {
				s.accesses = append(s.accesses, user)
			}
		}
	}
	return true
}

// mergeSlots makes one alloca of two, if t copies all of one to the other and they are never needed at once.
func (o *optimizer) mergeSlots(t transfer) bool {
	dest, source := t.dest.ptr, t.source.ptr
	if o.mayJumpBack || !isSlotOfSize(dest, t.size) || !isSlotOfSize(source, t.size) || dest == source || dest.Type() != source.Type() {
		return false
	}
	destUsers, sourceUsers := &o.users[0], &o.users[1]
	if !destUsers.collect(dest) || !sourceUsers.collect(source) || destUsers.addressSeen && sourceUsers.addressSeen {
		return false
	}
	var onDest ir.ModRef
	for _, v := range destUsers.accesses {
		access := o.aa.ModRef(v, alias.Around(dest))
		if v == t.write || access == ir.NoModRef {
			continue
		}
		if onDest |= access; o.aa.MayFollow(t.write, v) {
			return false
		}
	}
	for _, v := range sourceUsers.accesses {
		if v == t.read || !o.aa.MayFollow(v, t.read) {
			continue
		}
		onSource := o.aa.ModRef(v, alias.Around(source))
		if onDest.Writes() && onSource.Reads() || onDest.Reads() && onSource.Writes() || onSource.Writes() && v.Op().IsCall() && slices.Contains(destUsers.accesses, v) {
			return false
		}
	}
	// In a cycle the copy itself reads the source again, after the destination has changed.
	if onDest.Writes() && o.aa.InCycle(t.read.Block()) {
		return false
	}
	o.unite(t, destUsers, sourceUsers)
	return true
}

func isSlotOfSize(v *ir.Value, size uint64) bool {
	slot, ok := v.AsAlloca()
	if !ok || !slot.IsStatic() || v.HasMark(ir.MarkSwiftError) {
		return false
	}
	own, ok := slot.Size()
	return ok && own == size
}

func (o *optimizer) unite(t transfer, users ...*slotUsers) {
	dest, source := t.dest.ptr, t.source.ptr
	for _, s := range users {
		for _, marker := range s.markers {
			marker.Erase()
		}
		for _, v := range s.accesses {
			dropTags(v)
		}
	}
	t.erase()
	if dest.ComesBefore(source) {
		source.InsertBefore(dest)
	}
	source.SetAlign(max(source.Align(), dest.Align())).KeepMetadata(ir.MDAssignID)
	dest.ReplaceAndErase(source)
	o.aa.Forget(source)
	o.graph().AliasingChanged()
	o.count("stack slots merged")
}
