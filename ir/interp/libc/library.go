package libc

import (
	"math"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
	"github.com/ir-opt/iropt/ir/interp"
)

// A function is one of the library.
type function struct {
	// shape has a letter for the result and each fixed parameter: i for an
	// integer, p for a pointer, f for a float, v for void.
	shape string
	run   func(call) interp.Value
}

// A call is one to a function of the library, with arguments of the right shape.
type call struct {
	*interp.Call
	*process
}

var families = [...]map[string]function{stdio, stdlib, stringFunctions}

func (p *process) answer(c *interp.Call) interp.Value {
	name := c.Callee.Name()
	for _, family := range families {
		if f, ok := family[name]; ok {
			checkShape(c, f.shape)
			return f.run(call{c, p})
		}
	}
	if id, ok := eval.MathFunction(name, c.Callee.Signature()); ok {
		return c.AsIntrinsic(id)
	}
	if p.options.Machine.Extern == nil {
		c.Stop(interp.Unsupported, "call to @%s, which has no body", name)
	}
	return p.options.Machine.Extern(c)
}

func letterOf(t *ir.Type) byte {
	switch t.Kind() {
	case ir.IntType:
		return 'i'
	case ir.PointerType:
		return 'p'
	case ir.FloatType:
		return 'f'
	case ir.VoidType:
		return 'v'
	}
	return '?'
}

func checkShape(c *interp.Call, shape string) {
	got := []byte{letterOf(c.ResultType())}
	if got[0] == 'v' {
		got[0] = shape[0] // the result is dropped
	}
	for i, arg := range c.Args {
		if got = append(got, letterOf(arg.Type())); i+1 < len(shape) && !arg.IsDefined() {
			c.Stop(interp.Undefined, "argument %d of %s is %v", i+1, c.Callee.Name(), arg)
		}
	}
	if !strings.HasPrefix(string(got), shape) {
		c.Stop(interp.Undefined, "%s is called with the wrong types", c.Callee.Name())
	}
}

const unlimited = math.MaxUint64

// size returns argument i as an unsigned number.
func (c call) size(i int) uint64 { return c.Args[i].Bits().Uint64() }

// char returns argument i as an unsigned char.
func (c call) char(i int) byte { return byte(c.size(i)) }

// text returns the string that argument i points to.
func (c call) text(i int) string { return c.ReadString(c.Args[i], unlimited) }

// integer returns n as the call's result.
func (c call) integer(n int) interp.Value { return interp.Int(c.ResultType(), int64(n)) }

// bits returns n as the call's result.
func (c call) bits(n apint.Int) interp.Value {
	return interp.Scalar(c.ResultType(), n.SExt(c.ResultType().Width()))
}

func (c call) null() interp.Value { return interp.Zero(c.module.Ptr()) }

func isNull(p interp.Value) bool { return p.Bits().IsZero() }

// writeText stores s and a NUL.
func (c call) writeText(p interp.Value, s string) interp.Value {
	c.Write(p, append([]byte(s), 0))
	return p
}
