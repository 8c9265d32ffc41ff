package ir

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A DataLayout says how a target lays out data. It is immutable. The sizes and alignments of types
// are read from the types themselves.
type DataLayout struct {
	text                  string
	bigEndian             bool
	stackAlign            Align
	program, globals      uint32
	allocas               uint32
	funcPtrAlign          Align
	funcPtrFollowsFunc    bool
	mangling              byte
	legalWidths           []int
	ints, floats, vectors []alignSpec // by size
	aggregate             alignSpec
	pointers              []pointerSpec // the first is address space 0
}

type alignSpec struct {
	bits      uint64
	abi, pref Align
}

type pointerSpec struct {
	alignSpec
	addrSpace   uint32
	indexBits   uint64
	nonIntegral bool
	name        string
}

// ParseDataLayout reads the string of a "target datalayout". The empty string gives the defaults.
func ParseDataLayout(text string) (*DataLayout, error) {
	d := &DataLayout{
		text:      text,
		ints:      []alignSpec{{8, 1, 1}, {16, 2, 2}, {32, 4, 4}, {64, 4, 8}},
		floats:    []alignSpec{{16, 2, 2}, {32, 4, 4}, {64, 8, 8}, {128, 16, 16}},
		vectors:   []alignSpec{{64, 8, 8}, {128, 16, 16}},
		aggregate: alignSpec{abi: 1, pref: 8},
		pointers:  []pointerSpec{{alignSpec: alignSpec{64, 8, 8}, indexBits: 64}},
	}
	if text == "" {
		return d, nil
	}
	p := layoutParser{layout: d}
	for spec := range strings.SplitSeq(text, "-") {
		if p.parse(spec); p.err != nil {
			return nil, fmt.Errorf("data layout specification %.40q: %w", spec, p.err)
		}
	}
	for _, addrSpace := range p.nonIntegral {
		spec := *d.pointer(addrSpace)
		spec.addrSpace, spec.nonIntegral = addrSpace, true
		d.setPointer(spec)
	}
	return d, nil
}

// String returns the text that d was read from.
func (d *DataLayout) String() string { return d.text }

// BigEndian reports whether the most significant byte comes first in memory.
func (d *DataLayout) BigEndian() bool { return d.bigEndian }

// StackAlign returns the natural alignment of the stack, or 0.
func (d *DataLayout) StackAlign() Align { return d.stackAlign }

// ProgramAddrSpace returns the address space of functions.
func (d *DataLayout) ProgramAddrSpace() uint32 { return d.program }

// GlobalsAddrSpace returns the address space of new global variables.
func (d *DataLayout) GlobalsAddrSpace() uint32 { return d.globals }

// AllocaAddrSpace returns the address space of the stack.
func (d *DataLayout) AllocaAddrSpace() uint32 { return d.allocas }

// FuncPtrAlign returns the alignment of function pointers, or 0, and whether they also have the
// alignment of their function.
func (d *DataLayout) FuncPtrAlign() (align Align, followsFunction bool) {
	return d.funcPtrAlign, d.funcPtrFollowsFunc
}

// Mangling returns the letter of the style in which symbols are mangled, or 0.
func (d *DataLayout) Mangling() byte { return d.mangling }

// IsLegalWidth reports whether the target has integer registers of that width.
func (d *DataLayout) IsLegalWidth(width int) bool { return slices.Contains(d.legalWidths, width) }

// LargestLegalWidth returns the width of the widest integer register, or 0 if none is given.
func (d *DataLayout) LargestLegalWidth() int {
	if len(d.legalWidths) == 0 {
		return 0
	}
	return slices.Max(d.legalWidths)
}

// PointerWidth returns the bits of a pointer.
func (d *DataLayout) PointerWidth(addrSpace uint32) int { return int(d.pointer(addrSpace).bits) }

// IndexWidth returns the bits of an address, and of the offsets added to it.
func (d *DataLayout) IndexWidth(addrSpace uint32) int { return int(d.pointer(addrSpace).indexBits) }

// AddrSpaceNamed returns the address space that addrspace("name") means.
func (d *DataLayout) AddrSpaceNamed(name string) (addrSpace uint32, ok bool) {
	switch name {
	case "A":
		return d.allocas, true
	case "G":
		return d.globals, true
	case "P":
		return d.program, true
	}
	for _, spec := range d.pointers {
		if spec.name == name && name != "" {
			return spec.addrSpace, true
		}
	}
	return 0, false
}

func (d *DataLayout) findPointer(addrSpace uint32) (int, bool) {
	return slices.BinarySearchFunc(d.pointers, addrSpace, func(s pointerSpec, want uint32) int {
		return cmp.Compare(s.addrSpace, want)
	})
}

func (d *DataLayout) pointer(addrSpace uint32) *pointerSpec {
	if addrSpace != 0 {
		if i, ok := d.findPointer(addrSpace); ok {
			return &d.pointers[i]
		}
	}
	return &d.pointers[0]
}

func (d *DataLayout) setPointer(spec pointerSpec) {
	if i, ok := d.findPointer(spec.addrSpace); ok {
		d.pointers[i] = spec
	} else {
		d.pointers = slices.Insert(d.pointers, i, spec)
	}
}

func findSpec(specs []alignSpec, bits uint64) (int, bool) {
	return slices.BinarySearchFunc(specs, bits, func(s alignSpec, want uint64) int { return cmp.Compare(s.bits, want) })
}

func (d *DataLayout) intAlign(width uint64) alignSpec {
	i, _ := findSpec(d.ints, width)
	return d.ints[min(i, len(d.ints)-1)]
}

// A layoutParser reads one specification at a time and remembers the first error.
type layoutParser struct {
	layout      *DataLayout
	nonIntegral []uint32
	err         error
}

func (p *layoutParser) require(ok bool, otherwise string) bool {
	if !ok && p.err == nil {
		p.err = errors.New(otherwise)
	}
	return ok
}

func (p *layoutParser) parse(spec string) {
	if !p.require(spec != "", "it is empty") {
		return
	}
	d, rest := p.layout, spec[1:]
	parts := strings.Split(rest, ":")
	switch spec[0] {
	case 'e', 'E':
		p.require(rest == "", "nothing may follow the byte order")
		d.bigEndian = spec[0] == 'E'
	case 'S':
		d.stackAlign = p.align(rest, false)
	case 'P':
		d.program = p.addrSpace(rest)
	case 'G':
		d.globals = p.addrSpace(rest)
	case 'A':
		d.allocas = p.addrSpace(rest)
	case 'F':
		if p.require(rest != "" && (rest[0] == 'i' || rest[0] == 'n'), "expected Fi<abi> or Fn<abi>") {
			d.funcPtrFollowsFunc, d.funcPtrAlign = rest[0] == 'n', p.align(rest[1:], false)
		}
	case 'm':
		if p.require(len(rest) == 2 && rest[0] == ':' && strings.Contains("elmoxwa", rest[1:]), "unknown mangling") {
			d.mangling = rest[1]
		}
	case 'n':
		p.parseNative(parts)
	case 'i':
		d.ints = p.parseScalar(d.ints, parts)
		p.require(d.intAlign(8).abi == 1, "i8 must be aligned to 8 bits")
	case 'f':
		d.floats = p.parseScalar(d.floats, parts)
	case 'v':
		d.vectors = p.parseScalar(d.vectors, parts)
	case 'a':
		if p.require(len(parts) >= 2 && len(parts) <= 3 && strings.Trim(parts[0], "0") == "", "expected a:<abi>[:<pref>]") {
			d.aggregate = p.aligns(parts[1:], true)
		}
	case 'p':
		p.parsePointer(parts)
	case 's': // no longer means anything
	default:
		p.require(false, "unknown letter")
	}
}

func (p *layoutParser) parseNative(parts []string) {
	if parts[0] != "i" {
		for _, part := range parts {
			p.layout.legalWidths = append(p.layout.legalWidths, int(p.size(part)))
		}
		return
	}
	p.require(len(parts) > 1, "expected ni:<address space>…")
	for _, part := range parts[1:] {
		p.nonIntegral = append(p.nonIntegral, p.addrSpace(part))
		p.require(p.addrSpace(part) != 0, "address space 0 cannot be non-integral")
	}
}

func (p *layoutParser) parseScalar(specs []alignSpec, parts []string) []alignSpec {
	if !p.require(len(parts) == 2 || len(parts) == 3, "expected <size>:<abi>[:<pref>]") {
		return specs
	}
	spec := p.aligns(parts[1:], false)
	spec.bits = p.size(parts[0])
	i, ok := findSpec(specs, spec.bits)
	if !ok {
		return slices.Insert(specs, i, spec)
	}
	specs[i] = spec
	return specs
}

func (p *layoutParser) parsePointer(parts []string) {
	if !p.require(len(parts) >= 3 && len(parts) <= 5, "expected p[<n>]:<size>:<abi>[:<pref>[:<idx>]]") {
		return
	}
	spec := pointerSpec{alignSpec: p.aligns(parts[2:min(4, len(parts))], false)}
	head, name, hasName := strings.Cut(parts[0], "(")
	if hasName {
		spec.name = strings.TrimSuffix(name, ")")
		_, taken := p.layout.AddrSpaceNamed(spec.name)
		p.require(spec.name != name && spec.name != "" && !taken, "the address space needs a name of its own")
	}
	number := strings.TrimLeft(head, "ue")
	if spec.nonIntegral = number != head; number != "" {
		spec.addrSpace = p.addrSpace(number)
	}
	p.require(spec.addrSpace != 0 || !spec.nonIntegral, "address space 0 cannot be non-integral")
	spec.bits = p.size(parts[1])
	if spec.indexBits = spec.bits; len(parts) == 5 {
		spec.indexBits = p.size(parts[4])
	}
	p.require(spec.indexBits <= spec.bits, "the index cannot be wider than the pointer")
	p.layout.setPointer(spec)
}

func (p *layoutParser) aligns(parts []string, zeroAllowed bool) alignSpec {
	spec := alignSpec{abi: p.align(parts[0], zeroAllowed)}
	if spec.pref = spec.abi; len(parts) > 1 {
		spec.pref = p.align(parts[1], false)
	}
	p.require(spec.pref >= spec.abi, "the preferred alignment is less than the ABI's")
	return spec
}

func (p *layoutParser) align(text string, zeroAllowed bool) Align {
	bits, err := strconv.ParseUint(text, 10, 16)
	valid := bits >= 8 && bits&(bits-1) == 0 || bits == 0 && zeroAllowed
	p.require(err == nil && valid, "an alignment must be 8 bits times a power of two, below 65536")
	return Align(max(bits/8, 1))
}

func (p *layoutParser) size(text string) uint64 {
	bits, err := strconv.ParseUint(text, 10, 24)
	p.require(err == nil && bits != 0, "a size must be a positive 24-bit integer")
	return bits
}

func (p *layoutParser) addrSpace(text string) uint32 {
	n, err := strconv.ParseUint(text, 10, 24)
	p.require(err == nil, "an address space must be a 24-bit integer")
	return uint32(n)
}
