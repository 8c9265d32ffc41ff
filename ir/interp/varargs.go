package interp

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/target"
)

// Front ends expand va_arg into loads from the target's va_list, so that must
// have its real layout. The lists made here say that all argument registers are
// used up, which sends such code to an area in memory that holds every argument.

// A vaLayout describes a target's va_list.
type vaLayout struct {
	size     uint64
	cursor   int64    // the offset of the pointer into the area
	maxAlign ir.Align // of an argument in the area
	counters [2]int64 // the leading i32 fields, if the cursor is not first
}

func (m *Machine) vaLayout() vaLayout {
	pointer := m.module.Ptr().Size()
	switch triple := target.Parse(m.module.Triple); {
	case triple.OS == target.Windows, triple.Arch == target.X86:
		return vaLayout{size: pointer, maxAlign: ir.Align(pointer)}
	case triple.Arch == target.X86_64:
		return vaLayout{size: 8 + 2*pointer, cursor: 8, maxAlign: 64, counters: [2]int64{48, 304}}
	case triple.IsAArch64() && !triple.IsApple():
		return vaLayout{size: 32, maxAlign: 16}
	case triple.Arch == target.UnknownArch, triple.IsAArch64(), triple.IsWasm(), triple.IsRISCV(), triple.Arch == target.ARM:
		return vaLayout{size: pointer, maxAlign: 16}
	}
	m.stop(Unsupported, "the va_list of %s", m.module.Triple)
	return vaLayout{}
}

// slot returns where an argument of type t lies when the area is used up to
// position, and where the next one may start.
func (l vaLayout) slot(t *ir.Type, position uint64) (start, end uint64) {
	word := ir.Align(t.Module().Ptr().Size())
	start = min(t.Align(), l.maxAlign).RoundUp(position)
	return start, start + word.RoundUp(t.Size())
}

// spillVarArgs copies the extra arguments of a call, the first of which has the
// index first, into a new area.
func (m *Machine) spillVarArgs(site *ir.Value, first int, args []Value) *Object {
	layout, starts, size := m.vaLayout(), make([]uint64, len(args)), uint64(0)
	for i, arg := range args {
		t := arg.typ
		if copied := byValType(site, first+i); copied != nil {
			t = copied
		}
		starts[i], size = layout.slot(t, size)
	}
	area := m.push(size, layout.maxAlign)
	area.name = "variadic arguments"
	for i, arg := range args {
		p := m.pointerTo(m.module.Ptr(), area).Offset(int64(starts[i]))
		if copied := byValType(site, first+i); copied != nil {
			m.copyMemory(p, arg, copied.Size(), false)
		} else {
			m.store(p, arg, 1)
		}
	}
	return area
}

func (m *Machine) startVarArgs(list Value) {
	if m.frame.varArgs == nil {
		m.stop(Undefined, "va_start in a function that is not variadic")
	}
	layout, i32 := m.vaLayout(), m.module.Int(32)
	m.setMemory(list, Zero(m.module.Int(8)), layout.size)
	if layout.cursor != 0 {
		m.store(list, Int(i32, layout.counters[0]), 1)
		m.store(list.Offset(4), Int(i32, layout.counters[1]), 1)
	}
	m.store(list.Offset(layout.cursor), m.pointerTo(m.module.Ptr(), m.frame.varArgs), 1)
}

// nextVarArg is the va_arg instruction.
func (m *Machine) nextVarArg(list Value, t *ir.Type) Value {
	layout := m.vaLayout()
	field := list.Offset(layout.cursor)
	arg, cursor := m.takeVarArg(layout, m.load(field, m.module.Ptr(), 1), t)
	m.store(field, cursor, 1)
	return arg
}

// takeVarArg returns the argument at a cursor into the area, and the cursor after it.
func (m *Machine) takeVarArg(layout vaLayout, cursor Value, t *ir.Type) (arg, next Value) {
	position := cursor.bits.Uint64()
	start, end := layout.slot(t, position)
	return m.load(cursor.Offset(int64(start-position)), t, 1), cursor.Offset(int64(end - position))
}
