// Package intrinsic identifies LLVM's intrinsic functions. Package ir gives their
// signatures, attributes and declarations: see its Module.Intrinsic.
//
// What is known of them is generated from the files under table/.
package intrinsic

import (
	"iter"
	"sort"
	"strings"

	"github.com/ir-opt/iropt/internal/prototype"
)

//go:generate go run ./internal/gen

// Prefix begins the name of every intrinsic.
const Prefix = "llvm."

// An ID identifies an intrinsic, whatever types it is overloaded on. Generic
// and WebAssembly intrinsics have constants; find the others with [Lookup].
// The numbers change with the table, so they must not be stored.
type ID uint16

// None is the ID of whatever is not a known intrinsic.
const None ID = 0

// A section is the run of intrinsics that belong to one target, sorted by name.
type section struct {
	target     string
	first, end ID
}

// All yields every known intrinsic.
func All() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for id := None + 1; int(id) < len(names) && yield(id); id++ {
		}
	}
}

// Lookup returns the intrinsic that a function of this name is, or [None]. The
// longest matching run of dotted components wins, and only an overloaded
// intrinsic may be followed by more components.
func Lookup(name string) ID {
	if !strings.HasPrefix(name, Prefix) {
		return None
	}
	s := sectionOf(name)
	first, end := s.first, s.end
	for at := len(Prefix) - 1; at < len(name); {
		if dot := strings.IndexByte(name[at+1:], '.'); dot >= 0 {
			at += 1 + dot
		} else {
			at = len(name)
		}
		lo, hi := withPrefix(first, end, name[:at])
		if lo == hi {
			break
		}
		first, end = lo, hi
	}
	rest, ok := strings.CutPrefix(name, first.Name())
	if ok && (rest == "" || rest[0] == '.' && first.NumOverloads() > 0) {
		return first
	}
	return None
}

// withPrefix narrows a sorted run of intrinsics to those that begin with prefix.
func withPrefix(first, end ID, prefix string) (lo, hi ID) {
	run := names[first:end]
	skip := sort.Search(len(run), func(i int) bool { return run[i] >= prefix })
	run = run[skip:]
	n := sort.Search(len(run), func(i int) bool { return !strings.HasPrefix(run[i], prefix) })
	return first + ID(skip), first + ID(skip+n)
}

func sectionOf(name string) section {
	target, _, _ := strings.Cut(strings.TrimPrefix(name, Prefix), ".")
	for _, s := range sections[1:] {
		if s.target == target {
			return s
		}
	}
	return sections[0]
}

// Name returns the name without type suffixes, such as "llvm.memcpy". It is
// empty for [None].
func (id ID) Name() string { return names[id] }

// String returns the name, or "none".
func (id ID) String() string {
	if id == None {
		return "none"
	}
	return id.Name()
}

// Target returns the target that id belongs to, such as "x86" or "nvvm", or ""
// for a generic intrinsic.
func (id ID) Target() string { return sectionOf(id.Name()).target }

// IsCommutative reports whether the first two arguments may be swapped.
func (id ID) IsCommutative() bool { return prototype.Of(id).IsCommutative() }

// NumOverloads returns the number of types that id is overloaded on, which follow its name.
func (id ID) NumOverloads() int { return prototype.Of(id).NumOverloads() }

// IsConstrainedFP reports whether id is one of llvm.experimental.constrained.*.
func (id ID) IsConstrainedFP() bool {
	return ExperimentalConstrainedAcos <= id && id <= ExperimentalConstrainedUIToFP
}

// IsVectorPredicated reports whether id takes a mask or an explicit vector
// length in the manner of llvm.vp.*.
func (id ID) IsVectorPredicated() bool {
	return VPAbs <= id && id <= VPZExt || ExperimentalVPReverse <= id && id <= ExperimentalVPStridedStore
}

// IsDebug reports whether id is one of llvm.dbg.*.
func (id ID) IsDebug() bool { return DbgAssign <= id && id <= DbgValue }

// CanBeInvoked reports whether the intrinsic may be the callee of an invoke.
func (id ID) CanBeInvoked() bool {
	switch id {
	case DoNothing, FakeUse, SEHTryBegin, SEHTryEnd, SEHScopeBegin, SEHScopeEnd, CoroResume, CoroDestroy,
		CoroAwaitSuspendVoid, CoroAwaitSuspendBool, CoroAwaitSuspendHandle, ExperimentalPatchpoint,
		ExperimentalPatchpointVoid, ExperimentalGCStatepoint, WasmThrow, WasmRethrow:
		return true
	}
	return false
}

// MayBecomeCall reports whether an IR pass may turn the intrinsic into an ordinary call, so that in a
// funclet it needs a bundle even though it cannot throw.
func (id ID) MayBecomeCall() bool {
	return id >= ObjCAutorelease && id <= ObjCUnsafeClaimAutoreleasedReturnValue && id != ObjCClangARCUse && id != ObjCClangARCNoopUse
}
