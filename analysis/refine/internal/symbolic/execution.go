package symbolic

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
)

// How often the blocks are swept, which is how far loops are unrolled.
const (
	maxSweeps        = 40 // while an iteration is certain to happen
	maxUnknownSweeps = 3
)

// An execution is all runs of one function, as formulas.
type execution struct {
	*world
	function *ir.Function
	state    // at the instruction that is being encoded
	values   map[*ir.Value]*definition
	entering map[*ir.Block]*arrival
	depth    int // of the constant that is being encoded
	made     []*choice
	computed []*smt.Term // the results of instructions, in order

	undefined    *smt.Term // whether the run meets undefined behavior
	gaveUp       *smt.Term // whether it leaves what is modelled
	exit         *arrival  // at the return; its one value is the result
	events       []event
	promises     promises
	globals      map[*object]*ir.Global
	initializers map[*object][]cell
	cells        map[cellKey]cell
	locals       map[localKey]int // how many allocas of each kind there were
}

// A state is what is known at one place in a run.
type state struct {
	reached *smt.Term
	memory  *memory
	clock   *smt.Term // the number of events so far
}

type definition struct {
	value value
	used  bool // if so, the next use chooses its undefs anew
}

// An arrival is the merged state of the edges into a block, with the values of its phis.
type arrival struct {
	state
	values []value
}

func execute(w *world, f *ir.Function) *execution {
	e := &execution{
		world: w, function: f, undefined: w.no, gaveUp: w.no,
		state:  state{reached: w.yes, clock: w.Uint(clockBits, 0)},
		values: map[*ir.Value]*definition{}, entering: map[*ir.Block]*arrival{}, locals: map[localKey]int{},
		globals: map[*object]*ir.Global{}, initializers: map[*object][]cell{}, cells: map[cellKey]cell{},
	}
	if f.NullIsValid(0) {
		unsupported("null_pointer_is_valid")
	}
	e.enterFunction()
	e.entering[f.Entry()] = &arrival{state: e.state}
	e.sweepBlocks()
	e.leaveFunction()
	return e
}

func (e *execution) hasFlushingMode() bool {
	return slices.ContainsFunc(e.function.Attrs().Func().All(), func(a ir.Attr) bool {
		return strings.HasPrefix(a.Key(), "denormal-fp-math") && a.Text() != "ieee" && a.Text() != "ieee,ieee"
	})
}

// sweepBlocks encodes the blocks in reverse postorder. Backward edges lead into
// the next sweep, which unrolls any cycle, reducible or not.
func (e *execution) sweepBlocks() {
	order := cfg.NewOrder(e.function).ReversePostorder()
	for sweeps, unknown := 0, 0; len(e.entering) > 0; sweeps++ {
		pending := e.no
		for _, b := range order {
			if a := e.entering[b]; a != nil {
				pending = pending.Or(a.reached)
			}
		}
		if !pending.IsOnes() {
			unknown++
		}
		if sweeps == maxSweeps || unknown > maxUnknownSweeps {
			e.reached = pending
			e.giveUpIf(e.yes, "a loop with many iterations")
			return
		}
		for _, b := range order {
			if a := e.entering[b]; a != nil {
				delete(e.entering, b)
				e.block(b, a)
			}
		}
	}
}

func (e *execution) block(b *ir.Block, a *arrival) {
	e.state = a.state
	phis := a.values
	for v := range b.Instrs() {
		switch {
		case e.reached.IsZero():
			return
		case v.Op() == ir.OpPhi:
			e.define(v, e.applyFastMath(v, phis[0]), a.reached)
			phis = phis[1:]
		case v.IsTerminator():
			e.terminator(v)
		default:
			e.define(v, e.applyMetadata(v, e.instruction(v)), a.reached)
		}
	}
}

// define gives v a value. One from an earlier sweep stays where this one does not get to v.
func (e *execution) define(v *ir.Value, x value, reached *smt.Term) {
	e.Charge(1)
	if earlier := e.values[v]; earlier != nil {
		x = pickValue(reached, x, earlier.value)
	}
	e.values[v] = &definition{value: x, used: e.values[v] != nil}
	for _, l := range x {
		e.computed = append(e.computed, l.bits)
	}
}

// use returns the value of an operand.
func (e *execution) use(v *ir.Value) value {
	if v.IsConstant() {
		return e.constant(v)
	}
	d := e.values[v]
	if d == nil {
		unsupported("an operand of type %v", v.Type())
	}
	if d.used {
		return d.value.mapTerms(e.rechoose(roleUndef))
	}
	d.used = true
	return slices.Clone(d.value)
}

// scalar returns the value of operand i, which is one lane.
func (e *execution) scalar(v *ir.Value, i int) lane { return e.use(v.Operand(i))[0] }

func (e *execution) undefinedIf(when *smt.Term) { e.undefined = e.undefined.Or(e.reached.And(when)) }

// giveUpIf ends the runs in which the condition holds, with nothing known of them.
func (e *execution) giveUpIf(when *smt.Term, what string) {
	when = e.settle(when)
	if here := e.reached.And(when); !here.IsZero() {
		e.gaveUp = e.gaveUp.Or(here)
		e.giveUps = append(e.giveUps, caveat{here, what})
		e.reached = e.reached.And(when.Not())
	}
}

func (e *execution) terminator(v *ir.Value) {
	switch from := v.Block(); v.Op() {
	case ir.OpRet:
		var result value
		if v.NumOperands() > 0 {
			result = e.use(v.Operand(0))
		}
		e.exit = merge(e.exit, &arrival{e.state, []value{result}})
	case ir.OpBr:
		e.branch(from, v.Succ(0), e.yes)
	case ir.OpCondBr:
		taken := e.definite(e.scalar(v, 0)).bits
		e.branch(from, v.Succ(0), taken)
		e.branch(from, v.Succ(1), taken.Not())
	case ir.OpSwitch:
		s, _ := v.AsSwitch()
		x, otherwise := e.definite(e.scalar(v, 0)).bits, e.yes
		for c, to := range s.Cases() {
			taken := x.Eq(e.constant(c)[0].bits)
			e.branch(from, to, taken)
			otherwise = otherwise.And(taken.Not())
		}
		e.branch(from, s.Default(), otherwise)
	case ir.OpUnreachable:
		e.undefinedIf(e.yes)
	default:
		e.giveUpIf(e.yes, v.Op().String())
	}
}

func (e *execution) branch(from, to *ir.Block, taken *smt.Term) {
	a := &arrival{state: e.state}
	if a.reached = e.reached.And(taken); a.reached.IsZero() {
		return
	}
	for phi := range to.Phis() {
		e.Charge(phi.NumIncoming() / 16)
		a.values = append(a.values, e.use(phi.ValueFor(from)))
	}
	e.entering[to] = merge(e.entering[to], a)
}

// merge returns the arrival by either of two exclusive ways, of which the first may be nil.
func merge(a, b *arrival) *arrival {
	if a == nil {
		return b
	}
	for i := range a.values {
		a.values[i] = pickValue(b.reached, b.values[i], a.values[i])
	}
	if a.memory != b.memory {
		a.memory = &memory{step: joinStep, before: a.memory, when: b.reached, then: b.memory}
	}
	a.clock = b.reached.Ite(b.clock, a.clock)
	a.reached = a.reached.Or(b.reached)
	return a
}

func (e *execution) constant(v *ir.Value) value {
	const maxDepth = 50
	if e.depth++; e.depth > maxDepth {
		unsupported("a deeply nested constant")
	}
	defer func() { e.depth-- }()

	var x value
	switch types := laneTypes(v.Type()); v.Op() {
	case ir.OpConstInt:
		n, _ := v.Int()
		x = value{{bits: e.Const(n), poison: e.no}}
	case ir.OpConstFloat:
		f, _ := v.Float()
		x = value{{bits: e.Const(f.BitPattern()), poison: e.no}}
	case ir.OpNull, ir.OpZero, ir.OpUndef, ir.OpPoison:
		for _, t := range types {
			x = append(x, e.undefIf(e.Bool(v.Op() == ir.OpUndef), e.zeroLane(t)).poisonIf(e.Bool(v.IsPoison())))
		}
	case ir.OpAggregate, ir.OpData, ir.OpSplat:
		for i := range v.Type().Len() {
			x = append(x, e.constant(v.Elem(i))...)
		}
	case ir.OpConstExpr:
		x = e.instruction(v)
	case ir.OpFunction, ir.OpVariable:
		g, _ := v.AsGlobal()
		x = value{e.global(g).pointer(e.world)}
	default:
		unsupported("a constant %v", v.Op())
	}
	return x
}
