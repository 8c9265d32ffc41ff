package di

import (
	"sort"
	"strconv"
	"sync"
)

// An Enum is a family of named numbers, such as the DWARF tags.
type Enum uint8

// The families of named numbers. Flags and SPFlags name bits, which combine.
const (
	NoEnum Enum = iota
	Tags
	Encodings
	Languages
	LanguageNames
	Ops
	CallingConventions
	Virtualities
	Macinfos
	EnumKinds
	EmissionKinds
	NameTableKinds
	ChecksumKinds
	FixedPointKinds
	Flags
	SPFlags
	numEnums
)

// The kinds of macro record.
const (
	MacinfoDefine    = 1
	MacinfoUndef     = 2
	MacinfoStartFile = 3
)

// How much debug info a compile unit asks for.
const (
	NoDebug = iota
	FullDebug
	LineTablesOnly
	DebugDirectivesOnly
)

// The checksums that a file can have. Zero means none.
const (
	ChecksumMD5 = 1 + iota
	ChecksumSHA1
	ChecksumSHA256
)

// The ways in which a fixed-point type is scaled.
const (
	FixedPointBinary = iota
	FixedPointDecimal
	FixedPointRational
)

// The bits of a flags field. The access and the inheritance model are two-bit numbers.
const (
	FlagPrivate             = 1
	FlagProtected           = 2
	FlagPublic              = 3
	FlagFwdDecl             = 1 << 2
	FlagAppleBlock          = 1 << 3
	FlagReservedBit4        = 1 << 4
	FlagVirtual             = 1 << 5
	FlagArtificial          = 1 << 6
	FlagExplicit            = 1 << 7
	FlagPrototyped          = 1 << 8
	FlagObjcClassComplete   = 1 << 9
	FlagObjectPointer       = 1 << 10
	FlagVector              = 1 << 11
	FlagStaticMember        = 1 << 12
	FlagLValueReference     = 1 << 13
	FlagRValueReference     = 1 << 14
	FlagExportSymbols       = 1 << 15
	FlagSingleInheritance   = 1 << 16
	FlagMultipleInheritance = 2 << 16
	FlagVirtualInheritance  = 3 << 16
	FlagIntroducedVirtual   = 1 << 18
	FlagBitField            = 1 << 19
	FlagNoReturn            = 1 << 20
	FlagTypePassByValue     = 1 << 22
	FlagTypePassByReference = 1 << 23
	FlagEnumClass           = 1 << 24
	FlagThunk               = 1 << 25
	FlagNonTrivial          = 1 << 26
	FlagBigEndian           = 1 << 27
	FlagLittleEndian        = 1 << 28
	FlagAllCallsDescribed   = 1 << 29
	FlagNameIsSimplified    = 1 << 30
	FlagIndirectVirtualBase = FlagFwdDecl | FlagVirtual
)

// The bits of a subprogram's spFlags field.
const (
	SPFlagVirtual        = 1 << 0
	SPFlagPureVirtual    = 1 << 1
	SPFlagLocalToUnit    = 1 << 2
	SPFlagDefinition     = 1 << 3
	SPFlagOptimized      = 1 << 4
	SPFlagPure           = 1 << 5
	SPFlagElemental      = 1 << 6
	SPFlagRecursive      = 1 << 7
	SPFlagMainSubprogram = 1 << 8
	SPFlagDeleted        = 1 << 9
	SPFlagObjCDirect     = 1 << 11
)

type named struct {
	value uint64
	name  string
}

// The flag tables are in the order of printing, which takes the names of several bits first.
var flagNames = []named{
	{FlagPublic, "DIFlagPublic"}, {FlagPrivate, "DIFlagPrivate"}, {FlagProtected, "DIFlagProtected"},
	{FlagVirtualInheritance, "DIFlagVirtualInheritance"}, {FlagSingleInheritance, "DIFlagSingleInheritance"},
	{FlagMultipleInheritance, "DIFlagMultipleInheritance"}, {FlagIndirectVirtualBase, "DIFlagIndirectVirtualBase"},
	{FlagFwdDecl, "DIFlagFwdDecl"}, {FlagAppleBlock, "DIFlagAppleBlock"}, {FlagReservedBit4, "DIFlagReservedBit4"},
	{FlagVirtual, "DIFlagVirtual"}, {FlagArtificial, "DIFlagArtificial"}, {FlagExplicit, "DIFlagExplicit"},
	{FlagPrototyped, "DIFlagPrototyped"}, {FlagObjcClassComplete, "DIFlagObjcClassComplete"},
	{FlagObjectPointer, "DIFlagObjectPointer"}, {FlagVector, "DIFlagVector"}, {FlagStaticMember, "DIFlagStaticMember"},
	{FlagLValueReference, "DIFlagLValueReference"}, {FlagRValueReference, "DIFlagRValueReference"},
	{FlagExportSymbols, "DIFlagExportSymbols"}, {FlagIntroducedVirtual, "DIFlagIntroducedVirtual"},
	{FlagBitField, "DIFlagBitField"}, {FlagNoReturn, "DIFlagNoReturn"}, {FlagTypePassByValue, "DIFlagTypePassByValue"},
	{FlagTypePassByReference, "DIFlagTypePassByReference"}, {FlagEnumClass, "DIFlagEnumClass"},
	{FlagThunk, "DIFlagThunk"}, {FlagNonTrivial, "DIFlagNonTrivial"}, {FlagBigEndian, "DIFlagBigEndian"},
	{FlagLittleEndian, "DIFlagLittleEndian"}, {FlagAllCallsDescribed, "DIFlagAllCallsDescribed"},
	{FlagNameIsSimplified, "DIFlagNameIsSimplified"},
}

var spFlagNames = []named{
	{SPFlagVirtual, "DISPFlagVirtual"}, {SPFlagPureVirtual, "DISPFlagPureVirtual"},
	{SPFlagLocalToUnit, "DISPFlagLocalToUnit"}, {SPFlagDefinition, "DISPFlagDefinition"},
	{SPFlagOptimized, "DISPFlagOptimized"}, {SPFlagPure, "DISPFlagPure"}, {SPFlagElemental, "DISPFlagElemental"},
	{SPFlagRecursive, "DISPFlagRecursive"}, {SPFlagMainSubprogram, "DISPFlagMainSubprogram"},
	{SPFlagDeleted, "DISPFlagDeleted"}, {SPFlagObjCDirect, "DISPFlagObjCDirect"},
}

var enums = [numEnums]struct {
	noun  string
	max   uint64
	names []named
}{
	Tags:               {"DWARF tag", 0xffff, tagNames},
	Encodings:          {"DWARF type attribute encoding", 0xff, encodingNames},
	Languages:          {"DWARF language", 0xffff, languages},
	LanguageNames:      {"DWARF source language name", 0xffffffff, languageNames},
	Ops:                {"DWARF op", 1<<64 - 1, opNames},
	CallingConventions: {"DWARF calling convention", 0xff, conventionNames},
	Virtualities: {"DWARF virtuality code", 2, []named{
		{0, "DW_VIRTUALITY_none"}, {1, "DW_VIRTUALITY_virtual"}, {2, "DW_VIRTUALITY_pure_virtual"}}},
	Macinfos: {"DWARF macinfo type", 0xff, []named{
		{MacinfoDefine, "DW_MACINFO_define"}, {MacinfoUndef, "DW_MACINFO_undef"},
		{MacinfoStartFile, "DW_MACINFO_start_file"}, {4, "DW_MACINFO_end_file"}, {0xff, "DW_MACINFO_vendor_ext"}}},
	EnumKinds: {"DWARF enum kind code", 1, []named{{0, "DW_APPLE_ENUM_KIND_Closed"}, {1, "DW_APPLE_ENUM_KIND_Open"}}},
	EmissionKinds: {"emission kind", DebugDirectivesOnly, []named{
		{NoDebug, "NoDebug"}, {FullDebug, "FullDebug"}, {LineTablesOnly, "LineTablesOnly"},
		{DebugDirectivesOnly, "DebugDirectivesOnly"}}},
	NameTableKinds: {"nameTable kind", 3, []named{{0, "Default"}, {1, "GNU"}, {2, "None"}, {3, "Apple"}}},
	ChecksumKinds: {"checksum kind", ChecksumSHA256, []named{
		{ChecksumMD5, "CSK_MD5"}, {ChecksumSHA1, "CSK_SHA1"}, {ChecksumSHA256, "CSK_SHA256"}}},
	FixedPointKinds: {"fixed-point kind", FixedPointRational, []named{
		{FixedPointBinary, "Binary"}, {FixedPointDecimal, "Decimal"}, {FixedPointRational, "Rational"}}},
	Flags:   {"debug info flag", 0xffffffff, flagNames},
	SPFlags: {"subprogram debug info flag", 0xffffffff, spFlagNames},
}

type enumValue struct {
	enum  Enum
	value uint64
}

// byName is built on first use, since a module without debug info never needs it. No name is in two families.
var byName = sync.OnceValue(func() map[string]enumValue {
	index := make(map[string]enumValue, 600)
	for e := range numEnums {
		for _, n := range enums[e].names {
			index[n.name] = enumValue{e, n.value}
		}
	}
	return index
})

// String says what a member of the family is called in messages, such as "DWARF tag".
func (e Enum) String() string { return enums[e].noun }

// Value returns the number that name stands for in this family.
func (e Enum) Value(name string) (value uint64, ok bool) {
	if found := byName()[name]; found.enum == e && e != NoEnum {
		return found.value, true
	}
	return 0, false
}

// Name returns the name of value, or "" if it has none.
func (e Enum) Name(value uint64) string {
	names := enums[e].names
	if e == Flags || e == SPFlags {
		for _, n := range names {
			if n.value == value {
				return n.name
			}
		}
		return ""
	}
	i := sort.Search(len(names), func(i int) bool { return names[i].value >= value })
	if i < len(names) && names[i].value == value {
		return names[i].name
	}
	return ""
}

// Append appends value as the text format spells it: by name where it has one, and flags joined by bars.
func (e Enum) Append(buf []byte, value uint64) []byte {
	if e == Flags || e == SPFlags {
		return appendFlags(buf, enums[e].names, value)
	}
	if name := e.Name(value); name != "" {
		return append(buf, name...)
	}
	return strconv.AppendUint(buf, value, 10)
}

func appendFlags(buf []byte, names []named, flags uint64) []byte {
	for _, n := range names {
		if flags&n.value != n.value {
			continue
		}
		buf = append(buf, n.name...)
		if flags &^= n.value; flags == 0 {
			return buf
		}
		buf = append(buf, " | "...)
	}
	return strconv.AppendUint(buf, flags, 10)
}
