package ir

// A ModRef says whether memory may be read, written, or both.
type ModRef uint8

// The accesses. Mod|Ref is both.
const (
	NoModRef ModRef = 0
	Ref      ModRef = 1
	Mod      ModRef = 2
)

// Reads reports whether mr includes reading.
func (mr ModRef) Reads() bool { return mr&Ref != 0 }

// Writes reports whether mr includes writing.
func (mr ModRef) Writes() bool { return mr&Mod != 0 }

var modRefNames = []string{"none", "read", "write", "readwrite"}

// String returns mr's keyword in a memory attribute.
func (mr ModRef) String() string { return keywordOf(modRefNames, mr) }

// ParseModRef returns the access that has this keyword.
func ParseModRef(keyword string) (ModRef, bool) { return parseKeyword[ModRef](modRefNames, keyword) }

// A MemoryLocation is one of the parts into which the memory attribute divides memory.
type MemoryLocation uint8

// The locations.
const (
	ArgMem MemoryLocation = iota
	InaccessibleMem
	ErrnoMem
	OtherMem
	TargetMem0
	TargetMem1
	numMemoryLocations
)

var memoryLocationNames = []string{"argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"}

// ParseMemoryLocation returns the location that has this keyword. OtherMem has none.
func ParseMemoryLocation(keyword string) (MemoryLocation, bool) {
	return parseKeyword[MemoryLocation](memoryLocationNames, keyword)
}

// MemoryEffects is a [ModRef] for each [MemoryLocation]. | and & are union and intersection.
type MemoryEffects uint16

// The extreme effects, and those that only read and only write.
const (
	NoMemory    MemoryEffects = 0
	AnyMemory   MemoryEffects = 1<<(2*numMemoryLocations) - 1
	ReadMemory                = AnyMemory / 3
	WriteMemory               = ReadMemory << 1
)

// Everywhere returns the effects of access mr to every location.
func (mr ModRef) Everywhere() MemoryEffects { return ReadMemory * MemoryEffects(mr) }

// On returns the effects of access mr to one location only.
func (mr ModRef) On(loc MemoryLocation) MemoryEffects { return MemoryEffects(mr) << (2 * loc) }

// At returns the access to one location.
func (e MemoryEffects) At(loc MemoryLocation) ModRef { return ModRef(e >> (2 * loc) & 3) }

// With returns e with the access to one location replaced.
func (e MemoryEffects) With(loc MemoryLocation, mr ModRef) MemoryEffects {
	return e&^(Mod|Ref).On(loc) | mr.On(loc)
}

// Overall returns the union of the accesses to all locations.
func (e MemoryEffects) Overall() ModRef {
	var mr ModRef
	if e&ReadMemory != 0 {
		mr = Ref
	}
	if e&WriteMemory != 0 {
		mr |= Mod
	}
	return mr
}

// OnlyTouches reports whether e accesses no location but loc.
func (e MemoryEffects) OnlyTouches(loc MemoryLocation) bool { return e.With(loc, NoModRef) == NoMemory }

// Attr returns the memory attribute that says e.
func (e MemoryEffects) Attr() Attr { return AttrMemory.Of(uint64(e)) }

// Captures is a set of things that can be learnt or kept of a pointer.
type Captures uint8

// The components of a pointer. An address includes whether it is null, and provenance includes
// the provenance to read.
const (
	CapturesNone           Captures = 0
	CapturesAddressIsNull  Captures = 1
	CapturesAddress        Captures = 3
	CapturesReadProvenance Captures = 4
	CapturesProvenance     Captures = 12
	CapturesAll                     = CapturesAddress | CapturesProvenance
)

// CaptureInfo says what a call captures of an argument through its result, and in other ways.
// | and & are union and intersection, and 0 is captures(none).
type CaptureInfo uint8

// Capturing returns the CaptureInfo of its two parts.
func Capturing(otherwise, throughResult Captures) CaptureInfo {
	return CaptureInfo(otherwise<<4 | throughResult)
}

// Otherwise returns what is captured other than through the result.
func (c CaptureInfo) Otherwise() Captures { return Captures(c >> 4) }

// ThroughResult returns what is captured through the result.
func (c CaptureInfo) ThroughResult() Captures { return Captures(c) & CapturesAll }

// Attr returns the captures attribute that says c.
func (c CaptureInfo) Attr() Attr { return AttrCaptures.Of(uint64(c)) }
