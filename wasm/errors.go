package wasm

import (
	"errors"
	"fmt"
)

// An Error tells why a module is refused.
type Error struct {
	Offset int    // in the input of Decode; -1 for a module in memory
	Place  string // such as "function 3", or empty
	Err    error
}

// Error returns the offset, the place and the reason.
func (e *Error) Error() string {
	message := e.Err.Error()
	if e.Place != "" {
		message = e.Place + ": " + message
	}
	if e.Offset >= 0 {
		message = fmt.Sprintf("offset %#x: %s", e.Offset, message)
	}
	return message
}

// Unwrap returns the reason. It matches [errors.ErrUnsupported] if the module is
// a relocatable object, or uses a proposal that this package lacks.
func (e *Error) Unwrap() error { return e.Err }

// A proposal is an extension of WebAssembly that this package lacks.
type proposal string

const (
	proposalComponents    proposal = "component model"
	proposalExceptions    proposal = "exception handling"
	proposalExtendedConst proposal = "extended constant expressions"
	proposalFuncRefs      proposal = "typed function references"
	proposalGC            proposal = "garbage collection (GC)"
	proposalHalfPrecision proposal = "half precision"
	proposalMemory64      proposal = "memory64"
	proposalMultiMemory   proposal = "multiple memories"
	proposalPageSizes     proposal = "custom page sizes"
	proposalRelaxedSIMD   proposal = "relaxed SIMD"
	proposalSharedAll     proposal = "shared-everything threads"
	proposalStacks        proposal = "stack switching"
	proposalWide          proposal = "wide arithmetic"
)

// neededBy returns the error for something that belongs to the proposal.
func (p proposal) neededBy(what string) error {
	return unsupportedError(fmt.Sprintf("%s needs the %s proposal, which is not supported", what, p))
}

type unsupportedError string

func (e unsupportedError) Error() string        { return string(e) }
func (e unsupportedError) Is(target error) bool { return target == errors.ErrUnsupported }

// foreignOpcodes lists ranges of opcodes that proposals have taken.
var foreignOpcodes = [...]struct {
	prefix      byte
	first, last uint32
	proposal    proposal
}{
	{0, 0x06, 0x0a, proposalExceptions},
	{0, 0x14, 0x15, proposalFuncRefs},
	{0, 0x18, 0x19, proposalExceptions},
	{0, 0x1f, 0x1f, proposalExceptions},
	{0, 0xd3, 0xd3, proposalGC},
	{0, 0xd4, 0xd6, proposalFuncRefs},
	{0, 0xe0, 0xe6, proposalStacks},
	{0, prefixGC, prefixGC, proposalGC},
	{prefixMisc, 0x13, 0x16, proposalWide},
	{prefixSIMD, 0x100, 0x114, proposalRelaxedSIMD},
	{prefixSIMD, 0x120, 0x14f, proposalHalfPrecision},
	{prefixAtomic, 0x4f, 0x72, proposalSharedAll},
}

func unknownOpcode(prefix byte, code uint32) error {
	what := fmt.Sprintf("opcode %#02x", code)
	if prefix != 0 {
		what = fmt.Sprintf("opcode %#02x %#02x", prefix, code)
	}
	for _, foreign := range foreignOpcodes {
		if foreign.prefix == prefix && foreign.first <= code && code <= foreign.last {
			return foreign.proposal.neededBy(what)
		}
	}
	return errors.New("unknown " + what)
}

// unknownType explains a byte that stands where a value type or a function type should.
func unknownType(code byte) error {
	what := fmt.Sprintf("type %#02x", code)
	switch code {
	case 0x63, 0x64:
		return proposalFuncRefs.neededBy(what)
	case 0x69, 0x74:
		return proposalExceptions.neededBy(what)
	case 0x4e, 0x4f, 0x50, 0x5e, 0x5f, 0x6a, 0x6b, 0x6c, 0x6d, 0x6e, 0x71, 0x72, 0x73:
		return proposalGC.neededBy(what)
	case 0x5d, 0x68, 0x75:
		return proposalStacks.neededBy(what)
	}
	return errors.New("malformed " + what)
}
