package interp

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A Call is a call to a function without a body, as [Options.Extern] gets it.
//
// Its methods act as the program would, and are only for use while Extern runs.
// Where the program would stop, as at an access out of bounds, they end the run
// and do not return.
type Call struct {
	Callee *ir.Function
	Site   *ir.Value // the call instruction; nil if the embedder made the call
	Args   []Value
	Result Value // set once Extern has returned

	machine *Machine
	unwinds bool
}

// Machine returns the machine that runs the call.
func (c *Call) Machine() *Machine { return c.machine }

// ResultType returns the type of the value that Extern must return.
func (c *Call) ResultType() *ir.Type { return c.Callee.Signature().Result() }

// Stop ends the run with an outcome from Trapped on.
func (c *Call) Stop(outcome Outcome, format string, args ...any) {
	c.machine.stop(outcome, format, args...)
}

// Exit ends the run with the status.
func (c *Call) Exit(status Value) { panic(&halt{Result{Outcome: Exited, Value: status, At: c.Site}}) }

// Unwind makes the call throw when Extern returns. Its result is then the
// exception, which every landingpad on the way receives.
func (c *Call) Unwind() { c.unwinds = true }

// Load returns the value of type t that p points to.
func (c *Call) Load(p Value, t *ir.Type) Value {
	c.machine.charge(1)
	return c.machine.load(p, t, 1)
}

// Store writes v where p points.
func (c *Call) Store(p, v Value) {
	c.machine.charge(1)
	c.machine.store(p, v, 1)
}

// Read returns the n bytes at p, none of which may be poison. Undef bits are chosen.
func (c *Call) Read(p Value, n uint64) []byte {
	if n == 0 {
		return nil
	}
	m := c.machine
	o, offset := m.access(p, n, 1, reading)
	data := make([]byte, n)
	for i := range data {
		data[i] = m.readByte(o, offset+uint64(i))
	}
	return data
}

// ReadString returns the bytes at p up to a NUL, but at most limit of them.
func (c *Call) ReadString(p Value, limit uint64) string {
	var data []byte
	for m := c.machine; uint64(len(data)) < limit; p = p.Offset(1) {
		b := m.readByte(m.access(p, 1, 1, reading))
		if b == 0 {
			break
		}
		data = append(data, b)
	}
	return string(data)
}

func (m *Machine) readByte(o *Object, offset uint64) byte {
	m.charge(1)
	if o.mask[offset] == 0 && o.origin == nil {
		return o.data[offset]
	}
	v := o.read(offset, m.module.Int(8))
	if v.poison {
		m.stop(Undefined, "byte %d of %v is poison", offset, o)
	}
	return byte(m.use(v).Uint64())
}

// Write copies the bytes to where p points.
func (c *Call) Write(p Value, data []byte) {
	if n := uint64(len(data)); n > 0 {
		o, offset := c.machine.access(p, n, 1, writing)
		o.fill(offset, n, 0, 0)
		copy(o.data[offset:], data)
	}
}

// Fill sets n bytes at p to b.
func (c *Call) Fill(p Value, b byte, n uint64) {
	c.machine.setMemory(p, Int(c.machine.module.Int(8), int64(b)), n)
}

// Copy copies n bytes with their provenance, undef and poison. Unless mayOverlap,
// the two ranges must be the same or disjoint.
func (c *Call) Copy(dst, src Value, n uint64, mayOverlap bool) {
	c.machine.copyMemory(dst, src, n, mayOverlap)
}

// Alloc returns a pointer to a new heap object of undef bytes.
func (c *Call) Alloc(size uint64, align ir.Align) Value {
	return c.machine.pointerTo(c.machine.module.Ptr(), c.machine.allocate(HeapObject, size, align))
}

// HeapObject returns the live heap object that starts at p. That there is none is undefined behavior.
func (c *Call) HeapObject(p Value) *Object {
	o, offset := c.machine.access(p, 0, 1, probing)
	if o.kind != HeapObject || offset != 0 {
		c.Stop(Undefined, "%v is not the start of a heap object", p)
	}
	return o
}

// Free ends the life of the heap object that starts at p.
func (c *Call) Free(p Value) { c.machine.release(c.HeapObject(p)) }

// Charge counts work that Extern does against the budget of steps.
func (c *Call) Charge(steps uint64) { c.machine.charge(steps) }

// Function returns the function that p points to. That there is none is undefined behavior.
func (c *Call) Function(p Value) *ir.Function { return c.machine.functionAt(p) }

// Invoke calls the function that p points to, which must not unwind.
func (c *Call) Invoke(p Value, args ...Value) Value {
	const maxNesting = 1000 // each level takes some of the Go stack
	m := c.machine
	if m.nesting++; m.nesting > maxNesting {
		m.stop(OutOfBudget, "more than %d nested callbacks", maxNesting)
	}
	result, outcome := m.run(m.functionAt(p), args)
	if m.nesting--; outcome == Unwound {
		m.stop(Unsupported, "an exception through %s", c.Callee.Name())
	}
	return result
}

// VarArgs returns a function that gives the arguments of a va_list in turn, each
// read as the type asked for. The list is as a function such as vprintf receives it.
func (c *Call) VarArgs(list Value) func(*ir.Type) Value {
	m := c.machine
	layout := m.vaLayout()
	if layout.size > list.typ.Size() { // then it was passed by reference
		list = m.load(list.Offset(layout.cursor), list.typ, 1)
	}
	return func(t *ir.Type) (arg Value) {
		arg, list = m.takeVarArg(layout, list, t)
		return arg
	}
}

// AsIntrinsic computes a math intrinsic, such as llvm.sin, on the call's scalar arguments.
func (c *Call) AsIntrinsic(id intrinsic.ID) Value {
	return c.machine.lanewise(id, 0, c.ResultType(), c.Args)
}
