package interp

import (
	"strings"

	"github.com/ir-opt/iropt/ir/apint"
)

// Choice is a set of the kinds of decision that the IR leaves open.
type Choice uint8

// The kinds of choice.
const (
	// UndefChoice gives undef bits a value where an operation computes with
	// them. The result is then fixed, though each of its uses might have differed.
	// So trying every answer does not show every behavior, and a branch on such a
	// result is not reported as undefined.
	UndefChoice Choice = 1 << iota
	// FreezeChoice is the value of a freeze of undef or poison.
	FreezeChoice
	// NaNChoice is the sign and payload of a computed NaN. Bit 0 of the answer flips
	// the sign, and bit 1 clears the payload.
	NaNChoice
	// AddressChoice is the gap before a new object. The chooser is asked for each
	// object, but the choice counts as made only if the run depended on an address.
	AddressChoice
	// FloatChoice is a result that fast-math flags, llvm.fmuladd, a denormal mode
	// or a math library may change. The chooser decides only the sign of a zero
	// under nsz (1 flips it) and whether to fuse (1 does).
	FloatChoice
	// EnvironmentChoice is what the module does not say, such as the contents or
	// bounds of an external variable, or the answer of llvm.objectsize. The chooser
	// is not asked.
	EnvironmentChoice
)

// String names the kinds.
func (c Choice) String() string {
	var names []string
	for i, name := range [...]string{"undef", "freeze", "NaN", "address", "floating point", "environment"} {
		if c>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// A Chooser answers one choice with an integer of the width.
type Chooser func(kind Choice, width int) apint.Int

func (m *Machine) ask(kind Choice, width int) apint.Int {
	if m.options.Chooser == nil {
		return apint.Zero(width)
	}
	return m.options.Chooser(kind, width)
}

func (m *Machine) choose(kind Choice, width int) apint.Int {
	m.choices |= kind
	return m.ask(kind, width)
}

// settle gives the undef bits of a scalar a value.
func (m *Machine) settle(kind Choice, v Value) Value {
	if v.undef != 0 {
		v.bits, v.undef = v.bits.Or(m.choose(kind, v.bits.Width()).And(v.UndefBits())), 0
	}
	return v
}

// use returns the bits of a scalar for one use.
func (m *Machine) use(v Value) apint.Int { return m.settle(UndefChoice, v).bits }

func (m *Machine) freeze(v Value) Value {
	return m.mapScalars(v, func(v Value) Value {
		if v.poison {
			v = Undef(v.typ)
		}
		return m.settle(FreezeChoice, v)
	})
}

// observe notes that the run depends on where the object, which may be nil, is.
func (m *Machine) observe(o *Object) {
	if o != nil && !o.pinned {
		m.choices |= AddressChoice
	}
}
