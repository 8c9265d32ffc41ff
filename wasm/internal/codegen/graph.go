// Package codegen turns a control-flow graph of WebAssembly instructions in SSA form into a function
// body. In order, it nests the expressions of each block on the operand stack, gives locals to the
// other values, makes the graph reducible, and structures it.
package codegen

import "github.com/ir-opt/iropt/wasm"

// A Func is the graph of one function. [Func.Reset] readies it for the next, and reuses its memory.
type Func struct {
	// Body makes the instructions whose immediates it must keep.
	Body wasm.Body

	signature *wasm.FuncType
	entry     *Block
	exit      *Block // stands for returning nothing, and is in no order
	params    []*Node
	constants map[wasm.Instr]*Node

	order  []*Block       // the reachable blocks, in reverse postorder
	locals []wasm.ValType // with the parameters

	nodes     pool[Node]
	lists     pool[*Node]
	blocks    pool[Block]
	edges     pool[edge]
	edgeLists pool[*edge]
	copies    pool[phiCopy]
	steps     pool[step]
	labels    pool[wasm.Label]

	scheduler  scheduler
	allocator  allocator
	structurer structurer
}

// Effects are what keeps instructions in their order.
type Effects uint8

// The effects. Accesses that may be out of bounds can change places, since they trap alike.
const (
	ReadsMemory Effects = 1 << iota
	WritesMemory
	ReadsGlobal
	WritesGlobal
	OutOfBounds
	Traps
	numEffects = iota

	AllEffects Effects = 1<<numEffects - 1
	writes             = WritesMemory | WritesGlobal
	// visible effects happen whether or not the result is used.
	visible = writes | OutOfBounds | Traps
)

// conflicts returns the effects that cannot change places with e.
func (e Effects) conflicts() (with Effects) {
	for i, conflict := range [numEffects]Effects{
		WritesMemory, ReadsMemory | WritesMemory | OutOfBounds | Traps,
		WritesGlobal, ReadsGlobal | WritesGlobal | OutOfBounds | Traps,
		writes | Traps, visible,
	} {
		if e>>i&1 != 0 {
			with |= conflict
		}
	}
	return with
}

// A Node is an instruction or a value. Its maker may change the exported fields until [Func.Finish].
type Node struct {
	Instr   wasm.Instr
	Type    wasm.ValType // NoType unless it has exactly one result
	Effects Effects
	// Unsigned and Signed are for the maker: the value is the extension of that many bits, if not 0.
	Unsigned, Signed uint8
	Args             []*Node

	kind    nodeKind
	block   *Block
	results []*Node // of a call that has several
	uses    int32
	index   int32 // among the nodes of its block, or its phis
	placement
	lifetime
}

type nodeKind uint8

const (
	operation nodeKind = iota
	constant           // made anew at each use
	parameter
	phi
	result
)

// IsConst reports whether n is from [Func.Const].
func (n *Node) IsConst() bool { return n.kind == constant }

// A Block is a basic block. It ends as its last call of Jump, Branch, Table, Return or Stop says.
type Block struct {
	nodes, phis []*Node
	ending      ending
	operands    []*Node
	succs       []*edge
	table       []int // indices of succs, with the default last

	preds []*edge
	index int // in the order, from 1
	code  []step
	test  int // the index in code of the step that leaves a branch's condition
	extent
	nesting
}

type ending uint8

const (
	stops ending = iota
	jumps
	branches
	switches
	returns
)

// A Target is a block, and a value for each of its phis. The values may be filled in until [Func.Finish].
type Target struct {
	Block *Block
	Args  []*Node
}

type edge struct {
	from, to *Block
	args     []*Node
	copies   []phiCopy // those that are left once locals are shared
}

// Reset starts a function, and returns its entry block, which nothing may branch to, and its parameters.
func (f *Func) Reset(signature *wasm.FuncType) (entry *Block, params []*Node) {
	f.nodes.reset()
	f.lists.reset()
	f.blocks.reset()
	f.edges.reset()
	f.edgeLists.reset()
	f.copies.reset()
	f.steps.reset()
	f.labels.reset()
	f.Body, f.signature, f.constants = wasm.Body{}, signature, Emptied(f.constants)
	f.entry, f.exit, f.params = f.NewBlock(), f.NewBlock(), f.List(len(signature.Params))
	for i, t := range signature.Params {
		f.params[i] = f.newNode(parameter, t, f.entry)
	}
	return f.entry, f.params
}

// List returns room for n nodes, which lasts until the next Reset.
func (f *Func) List(n int) []*Node { return f.lists.take(n) }

// NewBlock adds a block.
func (f *Func) NewBlock() *Block { return &f.blocks.take(1)[0] }

func (f *Func) newNode(kind nodeKind, t wasm.ValType, b *Block) *Node {
	n := &f.nodes.take(1)[0]
	n.kind, n.Type, n.block = kind, t, b
	return n
}

func (f *Func) copyOf(nodes []*Node) []*Node { return append(f.List(len(nodes))[:0], nodes...) }

// Const returns the value of an instruction that has neither operands nor effects.
func (f *Func) Const(in wasm.Instr, t wasm.ValType) *Node {
	n := f.constants[in]
	if n == nil {
		n = f.newNode(constant, t, nil)
		n.Instr, f.constants[in] = in, n
	}
	return n
}

// Phi adds a phi to a block.
func (f *Func) Phi(b *Block, t wasm.ValType) *Node {
	n := f.newNode(phi, t, b)
	n.index, b.phis = int32(len(b.phis)), f.lists.append(b.phis, n)
	return n
}

// NumPhis returns how many values a [Target] needs for b.
func (b *Block) NumPhis() int { return len(b.phis) }

// Append adds an instruction to a block. It is left out if it is not used and has no visible effect.
func (f *Func) Append(b *Block, in wasm.Instr, t wasm.ValType, effects Effects, args ...*Node) *Node {
	n := f.newNode(operation, t, b)
	n.Instr, n.Effects, n.Args = in, effects, f.copyOf(args)
	b.nodes = f.lists.append(b.nodes, n)
	return n
}

// Results gives a call several results, and returns them.
func (f *Func) Results(call *Node, types []wasm.ValType) []*Node {
	call.results = f.List(len(types))
	for i, t := range types {
		call.results[i] = f.newNode(result, t, call.block)
	}
	return call.results
}

func (f *Func) end(b *Block, how ending, operands []*Node, targets ...Target) {
	b.ending, b.operands, b.succs = how, f.copyOf(operands), f.edgeLists.take(len(targets))
	for i, target := range targets {
		b.succs[i] = &f.edges.take(1)[0]
		*b.succs[i] = edge{from: b, to: target.Block, args: target.Args}
	}
}

// Jump ends a block with a jump.
func (f *Func) Jump(b *Block, to Target) { f.end(b, jumps, nil, to) }

// Branch ends a block with a test of an i32.
func (f *Func) Branch(b *Block, condition *Node, nonZero, zero Target) {
	f.end(b, branches, []*Node{condition}, nonZero, zero)
}

// Table ends a block with a jump to targets[table[index]], where the last of table is the default.
func (f *Func) Table(b *Block, index *Node, targets []Target, table []int) {
	f.end(b, switches, []*Node{index}, targets...)
	b.table = table
}

// Return ends a block with a return.
func (f *Func) Return(b *Block, values []*Node) { f.end(b, returns, values) }

// Stop ends a block whose end is never reached.
func (f *Func) Stop(b *Block) { f.end(b, stops, nil) }

// Finish returns the body.
func (f *Func) Finish() wasm.Body {
	f.computeOrder()
	f.shortenReturns()
	f.computeOrder()
	f.countUses()
	f.shareConstants()
	f.scheduler.run(f)
	f.allocator.run(f)
	f.skipEmptyBlocks()
	f.computeOrder()
	if !f.computeDominators() {
		f.addDispatchers()
		f.computeOrder()
		f.computeDominators()
	}
	code := f.structurer.run(f)
	keepOnStack(code, len(f.locals))
	f.assemble(code)
	return f.Body
}

// A pool hands out zeroed slices, which a reset takes back.
type pool[T any] struct {
	chunk []T
	used  int
}

func (p *pool[T]) take(n int) []T {
	if p.used+n > len(p.chunk) {
		p.chunk, p.used = make([]T, max(2*len(p.chunk), n, 64)), 0
	}
	p.used += n
	return p.chunk[p.used-n : p.used : p.used]
}

// append is the built-in, with the room taken from the pool.
func (p *pool[T]) append(list []T, x T) []T {
	if len(list) == cap(list) {
		list = append(p.take(2*len(list) + 4)[:0], list...)
	}
	return append(list, x)
}

func (p *pool[T]) reset() {
	clear(p.chunk[:p.used])
	p.used = 0
}

// Emptied returns an empty map, which is m unless clearing that would cost more than a small function does.
func Emptied[K comparable, V any](m map[K]V) map[K]V {
	const most = 256
	if m == nil || len(m) > most {
		return map[K]V{}
	}
	clear(m)
	return m
}
