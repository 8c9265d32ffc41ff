package ir

import (
	"iter"
	"slices"
)

// A RecordKind says what a debug record describes.
type RecordKind uint8

// The kinds of debug record.
const (
	RecordValue RecordKind = iota
	RecordDeclare
	RecordAssign
	RecordLabel
	RecordDeclareValue
)

var recordNames = []string{"dbg_value", "dbg_declare", "dbg_assign", "dbg_label", "dbg_declare_value"}

// String returns k's keyword, without the #.
func (k RecordKind) String() string { return keywordOf(recordNames, k) }

// ParseRecordKind returns the kind that has this keyword.
func ParseRecordKind(keyword string) (RecordKind, bool) {
	return parseKeyword[RecordKind](recordNames, keyword)
}

// A Record is a debug record: a statement about a source variable or label that stands before an
// instruction and is not one. Its values follow replacement, become poison when they are erased, and
// never count as uses, so debug info cannot change the code.
type Record struct {
	Kind       RecordKind
	isList     bool
	pos        Pos
	Variable   *Metadata // the DILocalVariable, or the DILabel
	Expression *Metadata
	Loc        *Metadata

	values     []debugUse
	inline     [1]debugUse
	rare       *rareRecordParts
	holder     *recordList
	next, prev *Record
}

type rareRecordParts struct {
	node        *Metadata // written in place of values
	addressNode *Metadata // written in place of the address
	assignID    *Metadata
	addressExpr *Metadata
	address     debugUse
}

// A debugUse is to a record what a Use is to an instruction.
type debugUse struct {
	value  *Value
	record *Record
	next   *debugUse
	link   **debugUse
}

// debugState is what few values have.
type debugState struct {
	uses    *debugUse
	records *recordList // before this instruction; for a label, at the end of its unfinished block
	comment string
}

func (v *Value) ensureDebug() *debugState {
	if v.debug == nil {
		v.debug = new(debugState)
	}
	return v.debug
}

func (u *debugUse) set(r *Record, v *Value) {
	if u.link != nil {
		if *u.link = u.next; u.next != nil {
			u.next.link = u.link
		}
	}
	*u = debugUse{value: v, record: r}
	if v == nil || !v.IsLocal() {
		return
	}
	head := &v.ensureDebug().uses
	if u.next, u.link = *head, head; u.next != nil {
		u.next.link = &u.next
	}
	*head = u
}

// NewRecord returns a detached record. value is nil for a label.
func NewRecord(kind RecordKind, value *Value, variable, expression, loc *Metadata) *Record {
	r := (*Arena)(nil).blankRecord(kind, 0)
	r.Variable, r.Expression, r.Loc = variable, expression, loc
	if value != nil {
		r.SetValue(value)
	}
	return r
}

// blankRecord returns a blank, detached record that was read from pos.
func (a *Arena) blankRecord(kind RecordKind, pos Pos) *Record {
	r := a.newRecord()
	r.Kind, r.pos = kind, pos
	return r
}

// Pos returns where r was read from.
func (r *Record) Pos() Pos { return r.pos }

// NumValues returns how many values r's expression takes.
func (r *Record) NumValues() int { return len(r.values) }

// Value returns value i.
func (r *Record) Value(i int) *Value { return r.values[i].value }

// Values returns a copy of r's values.
func (r *Record) Values() []*Value {
	values := make([]*Value, len(r.values))
	for i := range values {
		values[i] = r.Value(i)
	}
	return values
}

// IsList reports whether the values are written as a DIArgList.
func (r *Record) IsList() bool { return r.isList }

// SetValue makes v the one value of r.
func (r *Record) SetValue(v *Value) { r.setValues(false, v) }

// SetValueList makes r's values a DIArgList.
func (r *Record) SetValueList(values ...*Value) { r.setValues(true, values...) }

func (r *Record) setValues(isList bool, values ...*Value) {
	for i := range r.values {
		r.values[i].set(r, nil)
	}
	if r.isList, r.values = isList, r.inline[:min(len(values), 1)]; len(values) > 1 {
		r.values = make([]debugUse, len(values))
	}
	for i, v := range values {
		r.values[i].set(r, v)
	}
	if r.rare != nil {
		r.rare.node = nil
	}
}

// Node returns the node that is written in place of values, which in valid IR is !{}, or nil.
func (r *Record) Node() *Metadata { return r.rareOrEmpty().node }

// SetNode makes r have a node in place of values.
func (r *Record) SetNode(n *Metadata) {
	r.setValues(false)
	r.ensureRare().node = n
}

func (r *Record) ensureRare() *rareRecordParts {
	if r.rare == nil {
		r.rare = new(rareRecordParts)
	}
	return r.rare
}

func (r *Record) rareOrEmpty() rareRecordParts {
	if r.rare == nil {
		return rareRecordParts{}
	}
	return *r.rare
}

// An Assignment is what a #dbg_assign has beyond a #dbg_value.
type Assignment struct {
	ID          *Metadata
	Address     *Value
	AddressNode *Metadata // written in place of Address, if that is nil
	AddressExpr *Metadata
}

// Assignment returns the further parts of a #dbg_assign.
func (r *Record) Assignment() Assignment {
	rare := r.rareOrEmpty()
	return Assignment{rare.assignID, rare.address.value, rare.addressNode, rare.addressExpr}
}

// SetAssignment sets the further parts of a #dbg_assign.
func (r *Record) SetAssignment(a Assignment) {
	rare := r.ensureRare()
	rare.assignID, rare.addressNode, rare.addressExpr = a.ID, a.AddressNode, a.AddressExpr
	rare.address.set(r, a.Address)
}

// MapValues replaces each of r's values, and its address, by what f returns for it.
func (r *Record) MapValues(f func(*Value) *Value) {
	update := func(u *debugUse) {
		if u.value == nil {
			return
		}
		if mapped := f(u.value); mapped != u.value {
			u.set(r, mapped)
		}
	}
	for i := range r.values {
		update(&r.values[i])
	}
	if r.rare != nil {
		update(&r.rare.address)
	}
}

// MapMetadata replaces each node that r refers to by what f returns for it.
func (r *Record) MapMetadata(f func(*Metadata) *Metadata) {
	update := func(nodes ...**Metadata) {
		for _, n := range nodes {
			if *n != nil {
				*n = f(*n)
			}
		}
	}
	update(&r.Variable, &r.Expression, &r.Loc)
	if rare := r.rare; rare != nil {
		update(&rare.node, &rare.assignID, &rare.addressNode, &rare.addressExpr)
	}
}

// ReplaceValue changes each of r's values, and its address, that is old.
func (r *Record) ReplaceValue(old, with *Value) {
	r.MapValues(func(v *Value) *Value {
		if v == old {
			return with
		}
		return v
	})
}

// Kill makes r say that its variable's value is not known.
func (r *Record) Kill() {
	for i := range r.values {
		r.values[i].set(r, r.Value(i).typ.poison)
	}
}

// IsKilled reports whether r says that its variable's value is not known.
func (r *Record) IsKilled() bool {
	return r.Node() != nil || slices.ContainsFunc(r.values, func(u debugUse) bool { return u.value.IsUndefOrPoison() })
}

func (r *Record) dropValues() { r.MapValues(func(*Value) *Value { return nil }) }

// Clone returns a detached copy of r.
func (r *Record) Clone() *Record { return r.cloneWith(nil, func(v *Value) *Value { return v }) }

// cloneWith copies r with its values mapped, and never touches the use lists of the originals.
func (r *Record) cloneWith(a *Arena, mapValue func(*Value) *Value) *Record {
	c := a.blankRecord(r.Kind, r.pos)
	c.Variable, c.Expression, c.Loc = r.Variable, r.Expression, r.Loc
	values := make([]*Value, 0, 4)
	for i := range r.values {
		values = append(values, mapValue(r.Value(i)))
	}
	c.setValues(r.isList, values...)
	if r.rare != nil {
		assignment := r.Assignment()
		if assignment.Address != nil {
			assignment.Address = mapValue(assignment.Address)
		}
		c.SetAssignment(assignment)
		c.rare.node = r.rare.node
	}
	return c
}

// HasDebugUsers reports whether a record refers to v.
func (v *Value) HasDebugUsers() bool { return v.debug != nil && v.debug.uses != nil }

// DebugUsers returns the records in blocks that refer to the local value v, each once, oldest first.
func (v *Value) DebugUsers() []*Record {
	if !v.HasDebugUsers() {
		return nil
	}
	var records []*Record
	for u := v.debug.uses; u != nil; u = u.next {
		if u.record.holder != nil && u.record.firstUseOf(v) == u {
			records = append(records, u.record)
		}
	}
	slices.Reverse(records)
	return records
}

func (r *Record) firstUseOf(v *Value) *debugUse {
	for i := range r.values {
		if r.values[i].value == v {
			return &r.values[i]
		}
	}
	return &r.rare.address
}

// ReplaceDebugUsesWith makes the records that refer to the local value v refer to with.
func (v *Value) ReplaceDebugUsesWith(with *Value) {
	for v != with && v.HasDebugUsers() {
		u := v.debug.uses
		u.set(u.record, with)
	}
}

// LocalMetadata returns the operand "metadata T v", or with isList "metadata !DIArgList(…)", for
// one call. Like a record it follows its values and does not use them.
func (m *Module) LocalMetadata(isList bool, values ...*Value) *Value {
	r := new(Record)
	r.setValues(isList, values...)
	return m.wrapRecord(r)
}

func (m *Module) wrapRecord(r *Record) *Value {
	v := &Value{op: OpLocalMetadata, typ: m.common.metadata}
	setPayload(v, r)
	return v
}

// AsLocalMetadata returns a record, in no block, that holds the values of an [OpLocalMetadata] operand.
func (v *Value) AsLocalMetadata() (*Record, bool) {
	if v.op != OpLocalMetadata {
		return nil, false
	}
	return payloadOf[Record](v), true
}

// Comment returns the note that the printer shows after an instruction.
func (v *Value) Comment() string {
	if v.debug == nil {
		return ""
	}
	return v.debug.comment
}

// SetComment sets the note that the printer shows after an instruction.
func (v *Value) SetComment(comment string) {
	if v.IsInstruction() {
		v.ensureDebug().comment = comment
	}
}

// Records yields the debug records that stand before an instruction. The loop may remove the
// record that it was given.
func (v *Value) Records() iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		for r := v.FirstRecord(); r != nil; {
			next := r.next
			if !yield(r) {
				return
			}
			r = next
		}
	}
}
