package target

// A Machine is a rough model of a target's baseline processor, good for
// choosing between equivalent forms of code and for nothing finer.
type Machine struct {
	RegisterBits int // of a general register
	Registers    int // general registers that a function can use
	VectorBits   int // of a vector register, or 0 if there is none
	IntBits      int // of C's int
	LongBits     int // of C's long

	Select          bool // a select needs no branch
	FusedMulAdd     bool // floating-point multiply-add is one instruction
	PopCount        bool // so is counting set bits
	DivRem          bool // one instruction gives quotient and remainder
	UnalignedAccess bool // a misaligned load or store is about as fast as another
	FreeTruncate    bool // the low part of a register is usable as it is
	JumpTables      bool // a dense switch becomes an indexed jump or a table lookup

	Costs Costs
}

// Costs gives the time that an operation takes, where an integer addition takes 1.
type Costs struct {
	Multiply, Divide int
	FloatArithmetic  int
	FloatDivide      int
	Load             int
	Branch           int
	Call             int
}

// Machine returns the model of the target. An unknown one is taken for a plain
// 64-bit processor.
func (t Triple) Machine() Machine {
	m := Machine{
		RegisterBits: 64, Registers: 28, IntBits: 32, LongBits: 64, JumpTables: true,
		Costs: Costs{Multiply: 3, Divide: 20, FloatArithmetic: 4, FloatDivide: 15, Load: 4, Branch: 1, Call: 10},
	}
	if t.is(X86, ARM, ARMBE, RISCV32, RISCV32BE, PPC, PPCLE, MIPS, MIPSLE, SPARC, SPARCLE, LoongArch32, Hexagon, M68k,
		Lanai, XCore, Xtensa, ARC, CSKY) {
		m.RegisterBits, m.LongBits = 32, 32
	}
	switch {
	case t.IsX86():
		m.Select, m.DivRem, m.UnalignedAccess, m.FreeTruncate = true, true, true, true
		m.Registers, m.VectorBits = 15, 128
		if t.Arch == X86 {
			m.Registers, m.VectorBits = 7, 0
		}
	case t.IsAArch64(), t.is(PPC64, PPC64LE, SystemZ, LoongArch64):
		m.Select, m.FusedMulAdd, m.PopCount, m.UnalignedAccess, m.FreeTruncate = true, true, true, true, true
		m.VectorBits, m.Costs.Divide = 128, 12
	case t.is(ARM, ARMBE):
		m.Select, m.Registers = true, 13
	case t.IsWasm():
		m.Select, m.PopCount, m.UnalignedAccess = true, true, true
	case t.IsGPU():
		m.Select, m.FusedMulAdd, m.PopCount, m.FreeTruncate, m.JumpTables = true, true, true, true, false
		m.RegisterBits, m.Registers = 32, 128
		m.Costs = Costs{Multiply: 2, Divide: 40, FloatArithmetic: 1, FloatDivide: 10, Load: 20, Branch: 4, Call: 50}
	case t.is(AVR, MSP430):
		m.RegisterBits, m.Registers, m.IntBits, m.LongBits = 16, 12, 16, 32
		m.Costs = Costs{Multiply: 10, Divide: 100, FloatArithmetic: 100, FloatDivide: 400, Load: 2, Branch: 2, Call: 8}
	case t.is(BPF, BPFBE):
		m.Registers, m.JumpTables = 10, false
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
