// Package prototype has the signature and the attributes of each intrinsic, as patterns that package
// ir turns into types and declarations. Its tables are generated with those of package intrinsic.
package prototype

// A Shape is a signature with its attributes, shared by many intrinsics.
type Shape struct {
	first       uint16 // in shapeParams: the result, then the parameters
	numParams   uint8
	overloads   uint8
	variadic    bool
	commutative bool
	attrs       FnAttrs
	memory      Memory
}

// Of returns the shape of the intrinsic with an ID.
func Of[ID ~uint16](id ID) *Shape { return &shapes[shapeOf[id]] }

// IsCommutative reports whether the first two arguments may be swapped.
func (s *Shape) IsCommutative() bool { return s.commutative }

// NumOverloads returns the number of types that the intrinsic is overloaded on.
func (s *Shape) NumOverloads() int { return int(s.overloads) }

// Result describes the result.
func (s *Shape) Result() Param { return params[shapeParams[s.first]] }

// NumParams returns the number of fixed parameters.
func (s *Shape) NumParams() int { return int(s.numParams) }

// Param describes fixed parameter i.
func (s *Shape) Param(i int) Param {
	return params[shapeParams[s.first+1:][:s.numParams][i]]
}

// Variadic reports whether further arguments may follow the fixed ones.
func (s *Shape) Variadic() bool { return s.variadic }

// FnAttrs returns the function attributes of a declaration, memory aside.
func (s *Shape) FnAttrs() FnAttrs { return s.attrs }

// Memory returns the memory that a call may access.
func (s *Shape) Memory() Memory { return s.memory }

// A Param describes a parameter or a result.
type Param struct {
	Type   Type
	Attrs  ParamAttrs
	Align  uint16 // in bytes, or 0
	Lo, Hi int64  // the value is in [Lo, Hi), if Attrs has Range
}

// ParamAttrs is a set of attributes of a parameter or result.
type ParamAttrs uint16

// The attributes of parameters and results, named as in the IR.
const (
	ImmArg ParamAttrs = 1 << iota
	NoAlias
	NoCapture // captures(none)
	NoUndef
	NonNull
	Range
	ReadNone
	ReadOnly
	Returned
	WriteOnly
)

// FnAttrs is a set of function attributes.
type FnAttrs uint16

// The function attributes, named as in the IR.
const (
	Cold FnAttrs = 1 << iota
	Convergent
	NoCallback
	NoCreateUndefOrPoison
	NoDuplicate
	NoFree
	NoMerge
	NoReturn
	NoSync
	NoUnwind
	Speculatable
	StrictFP
	WillReturn

	plain = NoCallback | NoFree | NoSync | NoUnwind | WillReturn
)

// Memory is a set of ways to access memory.
type Memory uint8

// The accesses, by location. Other is all memory that is neither reached
// through an argument nor inaccessible to the module.
const (
	ReadsArg Memory = 1 << iota
	WritesArg
	ReadsInaccessible
	WritesInaccessible
	ReadsOther
	WritesOther

	// AnyMemory is the effect of a declaration with no memory attribute.
	AnyMemory Memory = 1<<iota - 1
)

// A Type is a pattern for the type of a parameter or result.
type Type uint16

type typePattern struct {
	kind     Kind
	slot     uint8
	size     uint16
	children uint16 // index into typeChildren
}

// A Kind says what a [Type] matches.
type Kind uint8

// The kinds of pattern. "The overload" is the overloaded type that
// [Type.Slot] names, which may be bound later in the signature.
const (
	KindVoid Kind = iota
	KindToken
	KindMetadata
	KindAMX
	KindSVCount // target("aarch64.svcount")
	KindHalf
	KindBFloat
	KindFloat
	KindDouble
	KindFP128
	KindPPCFP128
	KindInt            // of Size bits
	KindPointer        // in address space Size
	KindVector         // Size elements of Child(0)
	KindScalableVector // vscale times Size elements of Child(0)
	KindStruct         // literal, of Size children

	KindAny         // binds the overload to any type
	KindAnyInt      // binds it to an integer or a vector of them
	KindAnyFloat    // binds it to a float or a vector of them
	KindAnyVector   // binds it to a vector
	KindAnyPointer  // binds it to a pointer
	KindAnyPointers // binds it to a vector of pointers as long as the vector Child(0)

	KindSame   // the overload itself
	KindElem   // its element
	KindLike   // Child(0), in a vector of the same length if the overload is one
	KindWide   // with elements of twice the width
	KindNarrow // with elements of half the width
	KindInts   // with integer elements of the same width
	KindSplit  // with each element cut into Size
	KindPart   // with the number of elements divided by Size
)

// Kind returns what t matches.
func (t Type) Kind() Kind { return typePatterns[t].kind }

// Slot returns the index of the overloaded type that t binds or derives from.
func (t Type) Slot() int { return int(typePatterns[t].slot) }

// Size returns the number in the pattern, whose meaning depends on its [Kind].
func (t Type) Size() int { return int(typePatterns[t].size) }

// Child returns the i'th pattern nested in t.
func (t Type) Child(i int) Type { return typeChildren[int(typePatterns[t].children)+i] }
