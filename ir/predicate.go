package ir

// A Predicate is the condition of a comparison. The numbers are LLVM's.
type Predicate uint8

// The conditions of fcmp. From the lowest, their bits mean equal, greater, less and unordered.
const (
	FloatFalse Predicate = iota
	FloatOEQ
	FloatOGT
	FloatOGE
	FloatOLT
	FloatOLE
	FloatONE
	FloatORD
	FloatUNO
	FloatUEQ
	FloatUGT
	FloatUGE
	FloatULT
	FloatULE
	FloatUNE
	FloatTrue
)

// The conditions of icmp.
const (
	EQ Predicate = 32 + iota
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predicateNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	EQ: "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

// String returns p's keyword.
func (p Predicate) String() string { return keywordOf(predicateNames[:], p) }

// ParsePredicate returns the condition that a keyword means after op, which is icmp or fcmp.
func ParsePredicate(op Opcode, keyword string) (Predicate, bool) {
	if op == OpFCmp {
		return parseKeyword[Predicate](predicateNames[:FloatTrue+1], keyword)
	}
	p, ok := parseKeyword[Predicate](predicateNames[EQ:], keyword)
	return EQ + p, ok
}

// IsInt reports whether p is a condition of icmp.
func (p Predicate) IsInt() bool { return p >= EQ && p <= SLE }

// IsFloat reports whether p is a condition of fcmp.
func (p Predicate) IsFloat() bool { return p <= FloatTrue }

// IsEquality reports whether p is eq or ne.
func (p Predicate) IsEquality() bool { return p == EQ || p == NE }

// IsSigned reports whether p orders signed integers.
func (p Predicate) IsSigned() bool { return p >= SGT && p <= SLE }

// IsUnsigned reports whether p orders unsigned integers.
func (p Predicate) IsUnsigned() bool { return p >= UGT && p <= ULE }

// IsStrict reports whether p is an integer "less" or "greater".
func (p Predicate) IsStrict() bool { return p >= UGT && p&1 == 0 }

// IsLess reports whether p is an integer "less" or "less or equal".
func (p Predicate) IsLess() bool { return p >= UGT && (p-UGT)&2 != 0 }

// IsGreater reports whether p is an integer "greater" or "greater or equal".
func (p Predicate) IsGreater() bool { return p >= UGT && (p-UGT)&2 == 0 }

// TrueWhenEqual reports whether x p x holds for every x, NaNs included.
func (p Predicate) TrueWhenEqual() bool {
	if p.IsFloat() {
		return p&FloatUEQ == FloatUEQ
	}
	return p == EQ || p >= UGT && !p.IsStrict()
}

// Inverse returns the condition that holds exactly when p does not.
func (p Predicate) Inverse() Predicate {
	switch {
	case p.IsFloat():
		return p ^ FloatTrue
	case p.IsEquality():
		return p ^ 1
	}
	return UGT + ((p - UGT) ^ 3)
}

// Swapped returns the condition q for which y q x is x p y.
func (p Predicate) Swapped() Predicate {
	switch {
	case p.IsFloat():
		return p&FloatUEQ | p&FloatOGT<<1 | p&FloatOLT>>1
	case p.IsEquality():
		return p
	}
	return UGT + ((p - UGT) ^ 2)
}

// Signed returns the signed form of an unsigned condition, and any other as it is.
func (p Predicate) Signed() Predicate {
	if p.IsUnsigned() {
		return p + (SGT - UGT)
	}
	return p
}

// Unsigned returns the unsigned form of a signed condition, and any other as it is.
func (p Predicate) Unsigned() Predicate {
	if p.IsSigned() {
		return p - (SGT - UGT)
	}
	return p
}

// Strict returns an integer order without "or equal", and any other condition as it is.
func (p Predicate) Strict() Predicate {
	if p >= UGT {
		return p &^ 1
	}
	return p
}

// NonStrict returns an integer order with "or equal", and any other condition as it is.
func (p Predicate) NonStrict() Predicate {
	if p >= UGT {
		return p | 1
	}
	return p
}

// Predicate returns the condition of a comparison.
func (v *Value) Predicate() Predicate { return Predicate(v.sub) }

// SetPredicate changes the condition of a comparison.
func (v *Value) SetPredicate(p Predicate) { v.sub = uint8(p) }
