package wasmir

import (
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ssa"
	"github.com/ir-opt/iropt/wasm"
)

// A lifter is one worker's state. It gives each local a stack slot, and promotes those at the end.
type lifter struct {
	*program
	i32, i64 *ir.Type
	declared map[operation]*ir.Function
	arena    ir.Arena

	f      *ir.Function
	body   *wasm.Body
	next   int // the instruction after the one that is being lifted
	b      *ir.Builder
	isDead bool        // no control reaches this point
	stack  []*ir.Value // an i32 that is 0 or 1 may be here as an i1
	frames []frame
	loops  []int     // the frames that are loops with a dispatch
	header *ir.Block // of the last loop that was opened

	localTypes []wasm.ValType
	locals     []local
	slots      []*ir.Value
	unsaved    []wasm.LocalID
	stretch    int // counts the places where control merges

	derived   ir.ValueMap[derived]
	underived derived // stands in for that of a constant
	fields    [256]field
	checks    []*ir.Value
	dom       cfg.DomTree
	promoter  ssa.Promoter
	bounds    bounds
}

type local struct {
	slot, value *ir.Value
	stretch     int // in which it holds value
	isUnsaved   bool
}

// A frame is an open block, loop or if, or the body.
type frame struct {
	isLoop  bool
	height  int            // of the stack below it
	carries []wasm.ValType // what a branch to it takes along
	label   *ir.Block      // nil until something branches to it
	phis    []*ir.Value
	// otherwise is where an if goes for zero, with params, until its else is met.
	otherwise *ir.Block
	params    []*ir.Value
	dispatch  dispatch
}

func newLifter(p *program) *lifter {
	return &lifter{program: p, i32: p.module.Int(32), i64: p.module.Int(64), declared: map[operation]*ir.Function{}}
}

func (l *lifter) lift(id wasm.FuncID) error {
	l.f, l.body = l.funcs[id], &l.bodies[id]
	private.IR.Recycle(&l.arena)
	l.f.SetArena(&l.arena)
	defer l.f.SetArena(nil)
	l.localTypes = l.source.AppendLocalTypes(l.localTypes[:0], id)
	l.locals = dense.Zeroed(l.locals, len(l.localTypes))
	l.slots, l.checks, l.unsaved, l.stack, l.isDead = l.slots[:0], l.checks[:0], l.unsaved[:0], l.stack[:0], false
	l.frames = append(l.frames[:0], frame{carries: l.source.Signature(id).Results})
	l.b = ir.AtEnd(l.f.NewBlock(""))
	l.derived.Reset()
	l.stretch++
	for i, arg := range l.f.Args() {
		l.locals[i].value, l.locals[i].stretch = arg, l.stretch
	}
	for _, naming := range l.body.LocalNames {
		if int(naming.Index) < len(l.f.Args()) {
			l.f.Args()[naming.Index].SetName(symbol(naming.Name, id.Ref())[1:])
		}
	}

	skipped := 0 // the open blocks that are dead as a whole
	for i, in := range l.body.Code {
		switch l.next = i + 1; {
		case !l.isDead || skipped == 0 && (in.Op == wasm.OpEnd || in.Op == wasm.OpElse):
			l.instr(in)
		case in.Op.Immediate() == wasm.ImmBlock:
			skipped++
		case in.Op == wasm.OpEnd:
			skipped--
		}
	}
	if !l.isDead {
		l.ret(l.popMany(len(l.source.Signature(id).Results)))
	}
	if err := l.b.Err(); err != nil {
		return err
	}
	l.dom.Compute(l.f)
	l.promoter.Promote(l.slots, func() *cfg.DomTree { return &l.dom })
	l.removeCoveredChecks()
	l.removeUnused()
	l.f.Renumber()
	return nil
}

func (l *lifter) instr(in wasm.Instr) {
	switch in.Op {
	case wasm.OpNop:
	case wasm.OpLocalGet:
		l.push(l.getLocal(in.Local()))
	case wasm.OpLocalSet:
		l.setLocal(in.Local(), l.pop())
	case wasm.OpLocalTee:
		l.setLocal(in.Local(), l.popMany(1)[0])
		l.push(l.getLocal(in.Local()))
	case wasm.OpDrop:
		l.popAsIs()
	case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
		l.open(in)
	case wasm.OpElse:
		l.otherArm()
	case wasm.OpEnd:
		l.end()
	case wasm.OpBr:
		l.jump(l.frameAt(in.Label()))
	case wasm.OpBrIf:
		condition, isInverted := l.popCondition()
		next := l.f.NewBlock("")
		l.branch(condition, isInverted, l.edgeTo(l.frameAt(in.Label())), next)
		l.b.MoveToEnd(next)
	case wasm.OpBrTable:
		l.table(l.body.Targets(in))
	case wasm.OpReturn:
		l.ret(l.popMany(len(l.frames[0].carries)))
	case wasm.OpUnreachable:
		l.callOperation(operation{Instr: in})
		l.b.Unreachable()
		l.isDead = true
	case wasm.OpCall, wasm.OpReturnCall:
		l.call(l.funcs[in.Func()], in.Op == wasm.OpReturnCall)
	case wasm.OpCallIndirect, wasm.OpReturnCallIndirect:
		callee := l.declaration(operation{Instr: wasm.IndirectInstr(wasm.OpCallIndirect, in.Type(), in.Table())})
		l.call(callee, in.Op == wasm.OpReturnCallIndirect)
	default:
		l.compute(in)
	}
}

func (l *lifter) push(v *ir.Value) { l.stack = append(l.stack, v) }

func (l *lifter) pop() *ir.Value { return l.popMany(1)[0] }

// popMany pops n values, which last until the next push.
func (l *lifter) popMany(n int) []*ir.Value {
	values := l.top(n)
	l.stack = l.stack[:len(l.stack)-n]
	return values
}

// top returns the last n values of the stack, in WebAssembly's types.
func (l *lifter) top(n int) []*ir.Value {
	values := l.stack[len(l.stack)-n:]
	for i, v := range values {
		if v.Type().IsBool() {
			values[i] = l.b.ZExt(v, l.i32)
		}
	}
	return values
}

// popAsIs pops a value that may be a boolean.
func (l *lifter) popAsIs() *ir.Value {
	v := l.stack[len(l.stack)-1]
	l.stack = l.stack[:len(l.stack)-1]
	return v
}

// slot returns a local's stack slot, which holds its first value from the start of the function.
func (l *lifter) slot(id wasm.LocalID) *ir.Value {
	if l.locals[id].slot == nil {
		t, entry := l.typeOf(l.localTypes[id]), l.f.Entry()
		initial := ir.Zero(t)
		if int(id) < len(l.f.Args()) {
			initial = l.f.Args()[id]
		}
		slot := entry.Prepend(l.b.Alloca(t))
		l.b.Store(initial, slot).InsertAfter(slot)
		l.locals[id].slot, l.slots = slot, append(l.slots, slot)
	}
	return l.locals[id].slot
}

func (l *lifter) getLocal(id wasm.LocalID) *ir.Value {
	local := &l.locals[id]
	if local.stretch != l.stretch {
		local.value, local.stretch = l.b.Load(l.typeOf(l.localTypes[id]), l.slot(id)), l.stretch
	}
	return local.value
}

func (l *lifter) setLocal(id wasm.LocalID, v *ir.Value) {
	local := &l.locals[id]
	if local.value, local.stretch = v, l.stretch; !local.isUnsaved {
		local.isUnsaved, l.unsaved = true, append(l.unsaved, id)
	}
}

// saveLocals brings the slots up to date, before control may go where the values are not known.
func (l *lifter) saveLocals() {
	for _, id := range l.unsaved {
		l.b.Store(l.locals[id].value, l.slot(id))
		l.locals[id].isUnsaved = false
	}
	l.unsaved = l.unsaved[:0]
}

// resume goes on in a block that more than the code just before may lead to.
func (l *lifter) resume(b *ir.Block, height int, values []*ir.Value) {
	for _, id := range l.unsaved { // set just before a return or a trap
		l.locals[id].isUnsaved = false
	}
	b.MoveBefore(nil)
	l.b.MoveToEnd(b)
	l.stack, l.unsaved, l.isDead = append(l.stack[:height], values...), l.unsaved[:0], false
	l.stretch++
}

func (l *lifter) frameAt(label wasm.Label) *frame { return &l.frames[len(l.frames)-1-int(label)] }

func (l *lifter) labelOf(fr *frame) *ir.Block {
	if fr.label == nil {
		fr.label = l.f.NewUnplacedBlock("")
		for _, t := range fr.carries {
			fr.phis = append(fr.phis, fr.label.Append(l.arena.NewPhi(l.typeOf(t), 2).Value))
		}
	}
	return fr.label
}

// edgeTo readies one edge from the current block to a frame's label, and returns that.
func (l *lifter) edgeTo(fr *frame) *ir.Block {
	fr = l.destination(fr)
	l.saveLocals()
	l.labelOf(fr)
	for i, v := range l.top(len(fr.phis)) {
		ir.Phi{Value: fr.phis[i]}.AddIncoming(v, l.b.Block())
	}
	return fr.label
}

func (l *lifter) jump(fr *frame) {
	if l.isDead {
		return
	}
	from, to := l.b.Block(), l.edgeTo(fr)
	if from.Len() == 0 && !to.HasPhis() && !from.IsEntry() && from != l.header {
		from.Label().ReplaceAllUsesWith(to.Label())
		ir.EraseBlocks(from)
	} else {
		l.b.Br(to)
	}
	l.isDead = true
}

func (l *lifter) open(in wasm.Instr) {
	params, results := l.source.BlockSignature(in.BlockType())
	fr := frame{carries: results, height: len(l.stack) - len(params)}
	switch in.Op {
	case wasm.OpLoop:
		fr.isLoop, fr.carries = true, params
		l.jump(&fr)
		l.resume(fr.label, fr.height, fr.phis)
		if l.header, fr.dispatch = fr.label, l.findDispatch(); fr.dispatch.targets != nil {
			l.loops = append(l.loops, len(l.frames))
		}
	case wasm.OpIf:
		condition, isInverted := l.popCondition()
		then := l.f.NewBlock("")
		fr.height--
		fr.otherwise, fr.params = l.f.NewUnplacedBlock(""), append(fr.params, l.top(len(params))...)
		l.saveLocals()
		l.branch(condition, isInverted, then, fr.otherwise)
		l.b.MoveToEnd(then)
	}
	l.frames = append(l.frames, fr)
}

func (l *lifter) otherArm() {
	fr := l.frameAt(0)
	l.jump(fr)
	l.resume(fr.otherwise, fr.height, fr.params)
	fr.otherwise = nil
}

func (l *lifter) end() {
	fr := l.frameAt(0)
	if fr.otherwise != nil && len(fr.carries) == 0 {
		fr.otherwise.Label().ReplaceAllUsesWith(l.labelOf(fr).Label())
		ir.EraseBlocks(fr.otherwise)
	} else if fr.otherwise != nil {
		l.otherArm()
	}
	if fr.label != nil && !fr.isLoop {
		l.jump(fr)
		l.resume(fr.label, fr.height, fr.phis)
	}
	l.frames = l.frames[:len(l.frames)-1]
	l.frameClosed()
}

func (l *lifter) table(targets []wasm.Label) {
	index, otherwise := l.pop(), targets[len(targets)-1]
	s := l.b.Switch(index, l.edgeTo(l.frameAt(otherwise)))
	for i, target := range targets {
		if target != otherwise {
			s.AddCase(ir.ConstInt(l.i32, int64(i)), l.edgeTo(l.frameAt(target)))
		}
	}
	l.isDead = true
}

func (l *lifter) ret(values []*ir.Value) {
	switch len(values) {
	case 0:
		l.b.RetVoid()
	case 1:
		l.b.Ret(values[0])
	default:
		all := ir.Poison(l.f.Signature().Result())
		for i, v := range values {
			all = l.b.InsertValue(all, v, uint32(i))
		}
		l.b.Ret(all)
	}
	l.isDead = true
}

func (l *lifter) call(callee *ir.Function, isTail bool) {
	call := l.b.Call(callee, l.popMany(len(callee.Signature().Params()))...)
	call.SetTail(ir.Tail) // no callee can reach a local
	switch t := call.Type(); {
	case isTail:
		if call.SetTail(ir.MustTail); t.IsVoid() {
			l.ret(nil)
		} else {
			l.ret([]*ir.Value{call.Value})
		}
	case t.IsStruct():
		for i := range t.Fields() {
			l.push(l.b.ExtractValue(call.Value, uint32(i)))
		}
	case !t.IsVoid():
		l.push(call.Value)
	}
}

func (l *lifter) declaration(o operation) *ir.Function {
	f := l.declared[o]
	if f == nil {
		f = l.declare(o)
		l.declared[o] = f
	}
	return f
}

func (l *lifter) callOperation(o operation) { l.call(l.declaration(o), false) }
