package ssa

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// An Updater finds the value of a variable that is defined in several blocks, and adds the phis that
// this takes. It needs no dominator tree. A query searches back to the nearest known values, assumes a
// phi at every join on the way, and then drops those with one value (Braun and others, "Simple and
// efficient construction of static single assignment form"). Answers are remembered, so all queries
// together cost about as much as the blocks that they cross. Where nothing is defined the value is poison.
type Updater struct {
	typ      *ir.Type
	name     string
	atEnd    ir.BlockMap[*ir.Value] // definitions
	atStart  ir.BlockMap[*ir.Value] // answers
	inserted []ir.Phi

	// While a loop is closed, all its blocks define loopValue, and its exits always get phis.
	loop      *cfg.Loop
	loopValue *ir.Value

	joins  []join
	joinOf ir.BlockMap[int32]
	inputs []input
}

// A join is the start of a block, whose value a query has yet to find.
type join struct {
	block      *ir.Block
	first, end int32 // its inputs
	same       input // what it has turned out to be; itself while it may need a phi
	isExit     bool
}

// An input is a value, or without one the value of a join.
type input struct {
	value *ir.Value
	join  int32
}

// Reset starts on a new variable. The name is for its phis.
func (u *Updater) Reset(t *ir.Type, name string) {
	u.typ, u.name, u.inserted, u.loop = t, name, u.inserted[:0], nil
	u.atEnd.Reset()
	u.atStart.Reset()
}

// Define says what the variable holds at the end of b. All definitions come before the first query.
func (u *Updater) Define(b *ir.Block, value *ir.Value) { u.atEnd.Set(b, value) }

// IsDefined reports whether b has been given a definition.
func (u *Updater) IsDefined(b *ir.Block) bool { return u.atEnd.Get(b) != nil }

// Inserted returns the phis that were added since the last Reset. The slice is u's own.
func (u *Updater) Inserted() []ir.Phi { return u.inserted }

// knownAtEnd returns the value at the end of b if that takes no search, and otherwise nil.
func (u *Updater) knownAtEnd(b *ir.Block) *ir.Value {
	if u.loop != nil && u.loop.Contains(b) {
		return u.loopValue
	}
	if value := u.atEnd.Get(b); value != nil {
		return value
	}
	return u.atStart.Get(b)
}

// ValueAtEnd returns what the variable holds at the end of b.
func (u *Updater) ValueAtEnd(b *ir.Block) *ir.Value {
	if value := u.knownAtEnd(b); value != nil {
		return value
	}
	return u.ValueAtStart(b)
}

// ValueAtStart returns what the variable holds in b before b's own definition, if it has one.
func (u *Updater) ValueAtStart(b *ir.Block) *ir.Value {
	if u.atStart.Get(b) == nil {
		u.search(b)
		u.dropTrivialJoins()
		u.materialize()
	}
	return u.atStart.Get(b)
}

// Rewrite makes a use read the variable. The use must come before any definition in its own block;
// that of a phi reads the end of the incoming block.
func (u *Updater) Rewrite(use *ir.Use) {
	if use.User().Op() == ir.OpPhi {
		use.Set(u.ValueAtEnd(use.Block()))
	} else {
		use.Set(u.ValueAtStart(use.Block()))
	}
}

// RewriteRecords makes the debug records of def outside its block follow the variable, or say that it
// is unknown. It adds no phi, since debug info must not change the code, so it is best called last.
func (u *Updater) RewriteRecords(def *ir.Value) {
	for _, r := range def.DebugUsers() {
		if r.Block() == def.Block() {
			continue
		}
		if value := u.atStart.Get(r.Block()); value != nil && !u.IsDefined(r.Block()) {
			r.ReplaceValue(def, value)
		} else {
			r.ReplaceValue(def, ir.Poison(def.Type()))
		}
	}
}

func (u *Updater) search(start *ir.Block) {
	u.joins, u.inputs = u.joins[:0], u.inputs[:0]
	u.joinOf.Reset()
	u.joinAt(start)
	for i := 0; i < len(u.joins); i++ {
		first, isExit := int32(len(u.inputs)), false
		for pred := range u.joins[i].block.Preds() {
			in := input{value: u.knownAtEnd(pred)}
			if in.value == nil {
				in.join = u.joinAt(pred)
			}
			isExit = isExit || u.loop != nil && u.loop.Contains(pred)
			u.inputs = append(u.inputs, in)
		}
		j := &u.joins[i]
		j.first, j.end, j.isExit = first, int32(len(u.inputs)), isExit
	}
}

func (u *Updater) joinAt(b *ir.Block) int32 {
	i, ok := u.joinOf.Lookup(b)
	if !ok {
		i = int32(len(u.joins))
		u.joinOf.Set(b, i)
		u.joins = append(u.joins, join{block: b, same: input{join: i}})
	}
	return i
}

// resolve follows an input through the joins that have been dropped, and shortens the way.
func (u *Updater) resolve(in input) input {
	root := in
	for root.value == nil && u.joins[root.join].same != root {
		root = u.joins[root.join].same
	}
	for in != root {
		link := &u.joins[in.join].same
		in, *link = *link, root
	}
	return root
}

// dropTrivialJoins sweeps from the definitions towards the query until nothing changes. Each sweep
// sees through another level of nested loops; past the limit, needless phis remain.
func (u *Updater) dropTrivialJoins() {
	const maxSweeps = 64
	for sweep, changed := 0, true; changed && sweep < maxSweeps; sweep++ {
		changed = false
		for i := len(u.joins) - 1; i >= 0; i-- {
			j, self := &u.joins[i], input{join: int32(i)}
			if j.same == self && !j.isExit {
				j.same = u.soleInput(j, self)
				changed = changed || j.same != self
			}
		}
	}
}

// soleInput returns the one input of j other than itself, and itself if there are several.
func (u *Updater) soleInput(j *join, self input) input {
	sole := self
	for _, in := range u.inputs[j.first:j.end] {
		if in = u.resolve(in); in == self || in == sole {
			continue
		}
		if sole != self {
			return self
		}
		sole = in
	}
	if sole == self {
		return input{value: ir.Poison(u.typ)}
	}
	return sole
}

// materialize gives each remaining join a phi, and records the answers.
func (u *Updater) materialize() {
	made := len(u.inserted)
	for i, j := range slices.Backward(u.joins) {
		if j.same != (input{join: int32(i)}) {
			continue
		}
		phi, ok := u.existingPhi(j)
		if !ok {
			phi = j.block.NewPhi(u.typ, int(j.end-j.first))
			phi.SetName(u.name)
			u.inserted = append(u.inserted, phi)
		}
		u.joins[i].same = input{value: phi.Value}
	}
	for i, j := range u.joins {
		u.atStart.Set(j.block, u.resolve(input{join: int32(i)}).value)
	}
	for _, phi := range u.inserted[made:] {
		for pred := range phi.Block().Preds() {
			phi.AddIncoming(u.knownAtEnd(pred), pred)
		}
	}
}

// existingPhi looks among the first phis of j's block for one that has j's inputs.
func (u *Updater) existingPhi(j join) (ir.Phi, bool) {
	budget := 16
	for phi := range j.block.Phis() {
		if budget--; budget < 0 {
			break
		}
		if phi.Type() == u.typ && phi.Flags() == 0 && phi.NumIncoming() == int(j.end-j.first) && u.matches(phi) {
			return phi, true
		}
	}
	return ir.Phi{}, false
}

func (u *Updater) matches(phi ir.Phi) bool {
	for value, pred := range phi.Incoming() {
		want := u.knownAtEnd(pred)
		if i, ok := u.joinOf.Lookup(pred); want == nil && ok {
			want = u.resolve(input{join: i}).value
		}
		if value != want {
			return false
		}
	}
	return true
}
