package ir

// A recordList is the records before one instruction. Records point to the list and not to the
// instruction, so that erasing a run of instructions passes them along in time n log n.
type recordList struct {
	owner       *Value
	first, last *Record
	count       int
}

func (v *Value) recordList() *recordList {
	if v.debug == nil {
		return nil
	}
	return v.debug.records
}

func (v *Value) ensureRecordList() *recordList {
	debug := v.ensureDebug()
	if debug.records == nil {
		debug.records = &recordList{owner: v}
	}
	return debug.records
}

// FirstRecord returns the first debug record before an instruction, or nil.
func (v *Value) FirstRecord() *Record {
	if list := v.recordList(); list != nil {
		return list.first
	}
	return nil
}

// Next returns the record after r that is before the same instruction, or nil.
func (r *Record) Next() *Record { return r.next }

// Prev returns the record before r that is before the same instruction, or nil.
func (r *Record) Prev() *Record { return r.prev }

// Instr returns the instruction that r stands before. It is nil if r is detached, or at the end of
// a block that has no terminator yet.
func (r *Record) Instr() *Value {
	if r.holder == nil || r.holder.owner.op == OpBlock {
		return nil
	}
	return r.holder.owner
}

// Block returns the block that r is in, or nil.
func (r *Record) Block() *Block {
	if r.holder == nil {
		return nil
	}
	return r.holder.owner.block
}

// InsertBefore puts r directly before an instruction that is not a phi, after the records there.
func (r *Record) InsertBefore(instr *Value) { r.link(instr.ensureRecordList(), nil) }

// InsertAfter puts r directly after an instruction that is no terminator, or after the last phi.
func (r *Record) InsertAfter(instr *Value) {
	for instr.next != nil && (instr.next.op == OpPhi || instr.next.op.IsPad()) {
		instr = instr.next
	}
	r.Remove()
	list := instr.recordHeir().ensureRecordList()
	r.link(list, list.first)
}

// AppendRecord puts r at the end of a block that has no terminator yet. It will stand before the
// next instruction that is appended.
func (b *Block) AppendRecord(r *Record) { r.link(b.label.ensureRecordList(), nil) }

func (r *Record) link(list *recordList, before *Record) {
	r.Remove()
	r.holder, r.next = list, before
	list.count++
	if before == nil {
		r.prev, list.last = list.last, r
	} else {
		r.prev, before.prev = before.prev, r
	}
	if r.prev == nil {
		list.first = r
	} else {
		r.prev.next = r
	}
}

// Remove detaches r, which can be inserted again.
func (r *Record) Remove() {
	list := r.holder
	if list == nil {
		return
	}
	if list.count--; r.prev == nil {
		list.first = r.next
	} else {
		r.prev.next = r.next
	}
	if r.next == nil {
		list.last = r.prev
	} else {
		r.next.prev = r.prev
	}
	r.holder, r.prev, r.next = nil, nil, nil
}

// Erase deletes r.
func (r *Record) Erase() {
	r.Remove()
	r.dropValues()
}

// EraseRecords deletes the debug records before an instruction.
func (v *Value) EraseRecords() {
	for r := range v.Records() {
		r.Erase()
	}
}

// recordHeir returns what holds the records that come directly after v.
func (v *Value) recordHeir() *Value {
	if v.next != nil {
		return v.next
	}
	return &v.block.label
}

// TakeRecords moves the debug records before from to stand before those of v.
func (v *Value) TakeRecords(from *Value) {
	front := from.recordList()
	if front == nil || front.count == 0 || from == v {
		return
	}
	from.debug.records = nil
	back := v.recordList()
	if back == nil || back.count == 0 {
		front.owner, v.ensureDebug().records = v, front
		return
	}
	kept, dropped := back, front
	if front.count > back.count {
		kept, dropped = front, back
	}
	for r := dropped.first; r != nil; r = r.next {
		r.holder = kept
	}
	front.last.next, back.first.prev = back.first, front.last
	*kept = recordList{owner: v, first: front.first, last: back.last, count: front.count + back.count}
	v.debug.records = kept
}
