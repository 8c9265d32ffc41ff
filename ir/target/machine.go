package target

// A Machine is a rough model of a target's baseline processor, good for
// choosing between equivalent forms of code and for nothing finer.
type Machine struct {
	RegisterBits int // of a general register
	VectorBits   int // of a vector register, or 0 if there is none
	IntBits      int // of C's int
	LongBits     int // of C's long

	PopCount     bool // counting set bits is one instruction
	FreeTruncate bool // the low part of a register is usable as it is
	JumpTables   bool // a dense switch becomes an indexed jump or a table lookup
}

// Machine returns the model of the target. An unknown one is taken for a plain
// 64-bit processor.
func (t Triple) Machine() Machine {
	m := Machine{RegisterBits: 64, IntBits: 32, LongBits: 64, JumpTables: true}
	if t.is(X86, ARM, ARMBE, RISCV32, RISCV32BE, PPC, PPCLE, MIPS, MIPSLE, SPARC, SPARCLE, LoongArch32, Hexagon, M68k,
		Lanai, XCore, Xtensa, ARC, CSKY) {
		m.RegisterBits, m.LongBits = 32, 32
	}
	switch {
	case t.IsX86():
		m.FreeTruncate = true
		if t.Arch != X86 {
			m.VectorBits = 128
		}
	case t.IsAArch64(), t.is(PPC64, PPC64LE, SystemZ, LoongArch64):
		m.VectorBits, m.PopCount, m.FreeTruncate = 128, true, true
	case t.IsWasm():
		m.PopCount = true
	case t.IsGPU():
		m.RegisterBits, m.PopCount, m.FreeTruncate, m.JumpTables = 32, true, true, false
	case t.is(AVR, MSP430):
		m.RegisterBits, m.IntBits, m.LongBits = 16, 16, 32
	case t.is(BPF, BPFBE):
		m.JumpTables = false
	}
	if t.OS == Windows && t.Env != Cygnus || t.is(Wasm32, AArch64ILP32, NVPTX) ||
		t.Env == GNUX32 || t.Env == MuslX32 || t.Env == GNUILP32 || t.Env == GNUABIN32 || t.Env == MuslABIN32 {
		m.LongBits = 32
	}
	return m
}

// FitsRegister reports whether an integer of this width is held in one general
// register. The widths that it computes in are those of the data layout.
func (m Machine) FitsRegister(bits int) bool { return bits <= m.RegisterBits }
