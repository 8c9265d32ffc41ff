package ir

// Flags are the optional promises of an instruction or constant expression. Dropping one is
// always allowed.
type Flags uint16

// The flags. A getelementptr that is InBounds is also NUSW.
const (
	InBounds Flags = 1 << iota
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	Contract
	ApproxFunc

	// FastMath is all the floating-point flags, written "fast".
	FastMath = Reassoc | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | Contract | ApproxFunc
	// PoisonFlags are those that make the result poison when their promise is broken.
	PoisonFlags = InBounds | NUSW | NUW | NSW | Exact | Disjoint | NNeg | SameSign | NoNaNs | NoInfs
)

var flagNames = [...]string{
	"inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
}

// ParseFlag returns the flags that one keyword stands for.
func ParseFlag(keyword string) (Flags, bool) {
	switch keyword {
	case "fast":
		return FastMath, true
	case "inbounds":
		return InBounds | NUSW, true
	}
	for i, name := range flagNames {
		if name == keyword {
			return 1 << i, true
		}
	}
	return 0, false
}

// Has reports whether f has all of want.
func (f Flags) Has(want Flags) bool { return f&want == want }

// Append appends the flags' keywords, each after a space.
func (f Flags) Append(dst []byte) []byte {
	if f.Has(FastMath) {
		dst, f = append(dst, " fast"...), f&^FastMath
	}
	if f.Has(InBounds) {
		f &^= NUSW
	}
	for i := 0; f != 0; i, f = i+1, f>>1 {
		if f&1 != 0 {
			dst = append(append(dst, ' '), flagNames[i]...)
		}
	}
	return dst
}

// String returns the flags' keywords, separated by spaces.
func (f Flags) String() string {
	if f == 0 {
		return ""
	}
	return string(f.Append(nil)[1:])
}

// Flags returns v's flags.
func (v *Value) Flags() Flags { return v.flags }

// HasFlags reports whether v has all of want.
func (v *Value) HasFlags(want Flags) bool { return v.flags&want == want }

// AllowedFlags returns the flags that this instruction can carry.
func (v *Value) AllowedFlags() Flags {
	switch v.op {
	case OpPhi, OpSelect, OpCall:
		if !v.typ.TakesFastMath() {
			return 0
		}
	}
	return v.op.AllowedFlags()
}

// SetFlags replaces the flags of an instruction by those of flags that it can carry, so that flags
// can be copied or intersected between any two instructions. It returns v.
func (v *Value) SetFlags(flags Flags) *Value {
	if !v.IsInstruction() {
		return v
	}
	if flags&InBounds != 0 {
		flags |= NUSW
	}
	if flags != 0 {
		flags &= v.AllowedFlags()
	}
	v.flags = flags
	return v
}

// DropFlags clears some of an instruction's flags. Without NUSW, InBounds goes too.
func (v *Value) DropFlags(flags Flags) {
	if flags&NUSW != 0 {
		flags |= InBounds
	}
	v.SetFlags(v.flags &^ flags)
}

// TakesFastMath reports whether a phi, select or call of type t can have fast-math flags.
func (t *Type) TakesFastMath() bool {
	if t.kind == StructType && !t.named && len(t.fields) > 0 {
		for _, field := range t.fields {
			if field != t.fields[0] {
				return false
			}
		}
		return t.fields[0].Scalar().IsFloat()
	}
	for t.kind == ArrayType {
		t = t.elem
	}
	return t.Scalar().IsFloat()
}
