package wasmir_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/ir-opt/iropt/wasm"
)

var (
	numbers   = []wasm.ValType{wasm.I32, wasm.I64, wasm.F32, wasm.F64}
	constOps  = map[wasm.ValType]wasm.Op{wasm.I32: wasm.OpI32Const, wasm.I64: wasm.OpI64Const, wasm.F32: wasm.OpF32Const, wasm.F64: wasm.OpF64Const}
	boundary  = []int64{0, 0, 1, 1, -1, 2, 3, 4, 7, 8, 16, 24, 31, 32, 63, 64, 255, 0xffff, 0xff00ff, math.MaxInt32, math.MinInt32, math.MaxUint32, math.MinInt64}
	fractions = []float64{0, math.Copysign(0, -1), 1, -1, 0.5, 2, 3.25, 1e10, 0x1p31, math.Inf(1)}
)

// A generator makes a module whose functions end, and are deterministic even where they trap.
type generator struct {
	*rand.Rand
	m       *wasm.Module
	ops     map[wasm.ValType][]wasm.Op // by result
	fuel    wasm.GlobalID
	globals []wasm.GlobalID
	callees []wasm.FuncID

	b       *wasm.Builder
	results []wasm.ValType
	locals  []wasm.ValType
	labels  [][]wasm.ValType // what each open block takes
	budget  int
}

func pick[T any](g *generator, items []T) T { return items[g.IntN(len(items))] }

func (g *generator) chance(n int) bool { return g.IntN(n) == 0 }

// randomModule exports its memory, the globals g0 to g3 and "main", of two i32.
func randomModule(seed uint64) *wasm.Module {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 9)), m: &wasm.Module{}, ops: map[wasm.ValType][]wasm.Op{}}
	m, newest := g.m, pick(g, []wasm.Op{wasm.OpF64ReinterpretI64, wasm.OpI64TruncSatF64U})
	for op := range wasm.Ops() {
		if params, result, fixed := op.Signature(); fixed && len(params) > 0 && op <= newest && op != wasm.OpMemoryGrow {
			g.ops[result] = append(g.ops[result], op)
		}
	}
	g.callees = append(g.callees, m.Funcs.Add(wasm.Func{Import: &wasm.Import{Module: "host", Name: "log"}, Type: m.InternType(numbers[:1], nil)}))
	memory := m.Memories.Add(wasm.Memory{Limits: wasm.Limits{Min: 1, Max: 2, HasMax: true}})
	m.Exports = append(m.Exports, wasm.Export{Name: "memory", Item: memory.Ref()})
	data := make([]byte, 256)
	for i := range data {
		data[i] = byte(g.IntN(256))
	}
	m.Datas.Add(wasm.Data{Offset: wasm.Const(wasm.I32Const(0)), Bytes: data})
	g.fuel = m.Globals.Add(wasm.Global{Type: wasm.I32, Mutable: true, Init: wasm.Const(wasm.I32Const(200))})
	for i, t := range slices.Concat(numbers, numbers[:2]) {
		id := m.Globals.Add(wasm.Global{Type: t, Mutable: true, Init: wasm.Const(g.constant(t))})
		if g.globals = append(g.globals, id); i < len(numbers) {
			m.Exports = append(m.Exports, wasm.Export{Name: "g" + strconv.Itoa(i), Item: id.Ref()})
		}
	}
	m.Tables.Add(wasm.Table{Type: wasm.FuncRef, Limits: wasm.Limits{Min: 2}})
	for range 3 {
		g.function(g.types(4), g.types(3), pick(g, []int{5, 40}))
	}
	m.Elems.Add(wasm.Elem{Type: wasm.FuncRef, Offset: wasm.Const(wasm.I32Const(0)), Items: []wasm.ConstExpr{wasm.Const(wasm.FuncInstr(wasm.OpRefFunc, g.callees[1]))}})
	main := g.function([]wasm.ValType{wasm.I32, wasm.I32}, g.types(3), 150)
	m.Exports = append(m.Exports, wasm.Export{Name: "main", Item: main.Ref()})
	return m
}

func (g *generator) number() wasm.ValType { return numbers[pick(g, []int{0, 0, 0, 0, 1, 1, 2, 3})] }

func (g *generator) types(limit int) (types []wasm.ValType) {
	for range g.IntN(limit) {
		types = append(types, g.number())
	}
	return types
}

func (g *generator) function(params, results []wasm.ValType, size int) wasm.FuncID {
	id := g.m.Funcs.Add(wasm.Func{Type: g.m.InternType(params, results)})
	g.m.Build(id, func(b *wasm.Builder) {
		g.b, g.results, g.labels, g.budget = b, results, [][]wasm.ValType{results}, size
		g.locals = slices.Concat(params, numbers, g.types(5))
		for _, t := range g.locals[len(params):] {
			b.AddLocal(t)
		}
		for g.budget > 0 {
			g.statement()
		}
		g.values(results)
	})
	g.callees = append(g.callees, id)
	return id
}

func (g *generator) emit(ops ...wasm.Op) {
	for _, op := range ops {
		g.b.Emit(wasm.Plain(op))
	}
}

func (g *generator) local(op wasm.Op, t wasm.ValType) wasm.Instr {
	for {
		if id := g.IntN(len(g.locals)); g.locals[id] == t {
			return wasm.LocalInstr(op, wasm.LocalID(id))
		}
	}
}

func (g *generator) constant(t wasm.ValType) wasm.Instr {
	switch {
	case t == wasm.F32 && g.chance(8):
		return wasm.ConstBits(wasm.OpF32Const, 0x7fa00001) // a signaling NaN
	case t == wasm.F32:
		return wasm.F32Const(float32(pick(g, fractions)))
	case t == wasm.F64:
		return wasm.F64Const(pick(g, fractions))
	}
	return wasm.ConstBits(constOps[t], uint64(pick(g, boundary)))
}

func (g *generator) values(types []wasm.ValType) {
	for _, t := range types {
		g.value(t)
	}
}

func (g *generator) keep(types []wasm.ValType) {
	for _, t := range slices.Backward(types) {
		if g.chance(6) {
			g.emit(wasm.OpDrop)
		} else {
			g.b.Emit(g.local(wasm.OpLocalSet, t))
		}
	}
}

func (g *generator) value(t wasm.ValType) {
	g.budget--
	switch n := g.IntN(20); {
	case n < 3:
		g.b.Emit(g.constant(t))
	case n < 10 || g.budget < 0:
		g.b.Emit(g.local(wasm.OpLocalGet, t))
	case n < 12 && t == wasm.I32:
		g.idiom()
	case n < 16:
		g.operation(pick(g, g.ops[t]))
	case n == 16:
		g.value(t)
		g.b.Emit(g.local(wasm.OpLocalTee, t))
	case n == 17:
		g.values([]wasm.ValType{t, t, wasm.I32})
		g.emit(wasm.OpSelect)
	case n == 18:
		g.b.Emit(wasm.GlobalInstr(wasm.OpGlobalGet, g.globals[slices.Index(numbers, t)]))
	default:
		g.block(g.types(2), []wasm.ValType{t})
	}
}

// idiom makes an i32 by the conversions and constants that compilers put around a narrow value.
func (g *generator) idiom() {
	switch g.IntN(3) {
	case 0:
		g.operation(pick(g, []wasm.Op{wasm.OpI32Load8U, wasm.OpI32Load16U, wasm.OpI32LtS, wasm.OpI64GeU, wasm.OpF32Lt}))
	case 1:
		g.b.Emit(g.local(wasm.OpLocalGet, wasm.I32))
	default:
		g.idiom()
	}
	constant := pick(g, []int64{0, 0, 1, 1, 2, 255, 256, 65535, -1, 1 << 32})
	if g.chance(2) {
		g.b.Emit(wasm.I32Const(int32(constant)))
		g.emit(pick(g, []wasm.Op{wasm.OpI32Add, wasm.OpI32Sub, wasm.OpI32And, wasm.OpI32Eq, wasm.OpI32Ne, wasm.OpI32LeU, wasm.OpI32GtS}))
		return
	}
	g.b.Emit(wasm.Plain(wasm.OpI64ExtendI32U), wasm.I64Const(constant))
	g.emit(pick(g, [][]wasm.Op{
		{wasm.OpI64Add, wasm.OpI32WrapI64}, {wasm.OpI64Sub, wasm.OpI64Eqz}, {wasm.OpI64And, wasm.OpI32WrapI64}, {wasm.OpI64Ne}, {wasm.OpI64GtU},
	})...)
}

// address is mostly in bounds, and often equal to an earlier one.
func (g *generator) address() {
	switch n := g.IntN(40); {
	case n == 0:
		g.value(wasm.I32)
	case n == 1:
		g.b.Emit(wasm.I32Const(wasm.PageSize - int32(g.IntN(24))))
	case n < 10:
		g.b.Emit(wasm.I32Const(4 * int32(g.IntN(4))))
	default:
		g.b.Emit(g.local(wasm.OpLocalGet, wasm.I32))
		if n > 14 {
			g.b.Emit(wasm.I32Const(0xfc), wasm.Plain(wasm.OpI32And))
		}
		if g.chance(4) {
			g.b.Emit(wasm.I32Const(4*int32(g.IntN(6)-1)), wasm.Plain(wasm.OpI32Add))
		}
	}
}

func (g *generator) operation(op wasm.Op) {
	params, result, _ := op.Signature()
	if op.Immediate() == wasm.ImmMemArg {
		g.address()
		g.values(params[1:])
		g.b.Emit(wasm.MemoryInstr(op, uint32(g.IntN(3)*op.Width())))
		return
	}
	g.values(params)
	if op.Effects()&wasm.Traps != 0 && len(params) == 2 && !g.chance(8) {
		g.b.Emit(wasm.ConstBits(constOps[result], 1))
		g.emit(map[wasm.ValType]wasm.Op{wasm.I32: wasm.OpI32Or, wasm.I64: wasm.OpI64Or}[result])
	}
	g.emit(op)
	// The bits of a NaN that arithmetic gives are open, so it is replaced.
	isBitwise := slices.Contains([]wasm.Op{wasm.OpF32Abs, wasm.OpF32Neg, wasm.OpF32Copysign, wasm.OpF32ReinterpretI32}, op)
	if equal := map[wasm.ValType]wasm.Op{wasm.F32: wasm.OpF32Eq, wasm.F64: wasm.OpF64Eq}[result]; equal != 0 && !isBitwise {
		spare := g.b.AddLocal(result)
		get := wasm.LocalInstr(wasm.OpLocalGet, spare)
		g.b.Emit(wasm.LocalInstr(wasm.OpLocalTee, spare), g.constant(result), get, get, wasm.Plain(equal), wasm.Plain(wasm.OpSelect))
	}
}

func (g *generator) statement() {
	g.budget--
	switch n := g.IntN(40); {
	case n < 9:
		t := []wasm.ValType{g.number()}
		g.values(t)
		g.keep(t)
	case n < 18:
		g.operation(pick(g, g.ops[wasm.NoType]))
	case n < 21:
		id := pick(g, g.globals)
		g.value(g.m.Globals.At(id).Type)
		g.b.Emit(wasm.GlobalInstr(wasm.OpGlobalSet, id))
	case n < 25:
		g.call()
	case n < 31:
		results := g.types(3)
		g.block(g.types(2), results)
		g.keep(results)
	case n < 36:
		label := g.IntN(len(g.labels))
		g.values(g.takes(label))
		g.value(wasm.I32)
		g.b.Emit(wasm.BranchInstr(wasm.OpBrIf, wasm.Label(label)))
		g.keep(g.takes(label))
	case n < 38:
		g.dispatch()
	case n == 38:
		g.b.Emit(wasm.I32Const(int32(g.IntN(2))), wasm.Plain(wasm.OpMemoryGrow), wasm.Plain(wasm.OpMemorySize), wasm.Plain(wasm.OpI32Add))
		g.keep(numbers[:1])
	default:
		g.address()
		g.address()
		g.b.Emit(wasm.I32Const(int32(g.IntN(12))), wasm.Plain(pick(g, []wasm.Op{wasm.OpMemoryCopy, wasm.OpMemoryFill})))
	}
}

func (g *generator) takes(label int) []wasm.ValType { return g.labels[len(g.labels)-1-label] }

func (g *generator) call() {
	callee := pick(g, g.callees)
	t := g.m.Signature(callee)
	g.values(t.Params)
	if len(g.callees) > 1 && callee == g.callees[1] && g.chance(2) {
		g.b.Emit(wasm.I32Const(int32(g.IntN(20)/19)), wasm.IndirectInstr(wasm.OpCallIndirect, g.m.Funcs.At(callee).Type, 0))
	} else if callee != g.callees[0] && slices.Equal(t.Results, g.results) && g.chance(4) {
		g.b.Emit(wasm.FuncInstr(wasm.OpReturnCall, callee))
	} else {
		g.b.Emit(wasm.FuncInstr(wasm.OpCall, callee))
	}
	g.keep(t.Results)
}

func (g *generator) open(op wasm.Op, params, results []wasm.ValType) {
	g.b.Open(op, wasm.BlockOf(g.m.InternType(params, results)))
	if op != wasm.OpLoop {
		g.labels = append(g.labels, results)
		return
	}
	g.labels = append(g.labels, params)
	g.burnFuel()
}

// burnFuel makes a loop end.
func (g *generator) burnFuel() {
	get := wasm.GlobalInstr(wasm.OpGlobalGet, g.fuel)
	g.b.Emit(get, wasm.I32Const(1), wasm.Plain(wasm.OpI32Sub), wasm.GlobalInstr(wasm.OpGlobalSet, g.fuel))
	g.b.Emit(get, wasm.I32Const(0), wasm.Plain(wasm.OpI32LtS), wasm.BlockInstr(wasm.OpIf, wasm.BlockType{}))
	for _, t := range g.results {
		g.b.Emit(g.local(wasm.OpLocalGet, t))
	}
	g.emit(wasm.OpReturn, wasm.OpEnd)
}

func (g *generator) close() {
	g.emit(wasm.OpEnd)
	g.labels = g.labels[:len(g.labels)-1]
}

func (g *generator) block(params, results []wasm.ValType) {
	op := pick(g, []wasm.Op{wasm.OpBlock, wasm.OpLoop, wasm.OpIf, wasm.OpIf})
	if g.values(params); op == wasm.OpIf {
		g.value(wasm.I32)
	}
	g.open(op, params, results)
	g.arm(params, results)
	if op == wasm.OpIf && (!slices.Equal(params, results) || g.chance(2)) {
		g.emit(wasm.OpElse)
		g.arm(params, results)
	}
	g.close()
}

func (g *generator) arm(params, results []wasm.ValType) {
	g.keep(params)
	for n := g.IntN(4); n > 0 && g.budget > 0; n-- {
		g.statement()
	}
	if label := g.IntN(len(g.labels)); g.chance(8) {
		g.values(g.takes(label))
		g.b.Emit(wasm.BranchInstr(wasm.OpBr, wasm.Label(label)))
	} else if g.chance(60) {
		g.emit(wasm.OpUnreachable)
	}
	g.values(results)
}

// dispatch makes a state machine, as compilers do for goto.
func (g *generator) dispatch() {
	states, state := 2+g.IntN(5), g.local(wasm.OpLocalGet, wasm.I32)
	g.b.Open(wasm.OpLoop, wasm.BlockType{})
	g.labels = append(g.labels, nil)
	targets := make([]wasm.Label, 2*states)
	for i := range targets {
		targets[i] = wasm.Label(g.IntN(states))
	}
	for range states {
		g.open(wasm.OpBlock, nil, nil)
	}
	g.b.Emit(state, g.b.BrTable(targets, 0))
	for left := states - 1; left >= 0; left-- {
		g.close()
		g.burnFuel()
		if g.arm(nil, nil); g.chance(2) {
			g.open(wasm.OpBlock, nil, nil)
			g.b.Emit(wasm.I32Const(int32(g.IntN(len(targets)+2))), wasm.LocalInstr(wasm.OpLocalSet, state.Local()))
			g.value(wasm.I32)
			g.b.Emit(wasm.BranchInstr(wasm.OpBrIf, wasm.Label(left+1)))
			g.close()
		}
	}
	g.close()
}
