package ir

import "slices"

// An MDKind says what a node attached to an instruction or global means. Kinds beyond the fixed
// ones belong to a module, and their numbers may differ from run to run.
type MDKind uint32

// The kinds that LLVM defines, by its numbers.
const (
	MDDbg MDKind = iota
	MDTBAA
	MDProf
	MDFPMath
	MDRange
	MDTBAAStruct
	MDInvariantLoad
	MDAliasScope
	MDNoAlias
	MDNonTemporal
	MDParallelLoopAccess
	MDNonNull
	MDDereferenceable
	MDDereferenceableOrNull
	MDMakeImplicit
	MDUnpredictable
	MDInvariantGroup
	MDAlign
	MDLoop
	MDType
	MDSectionPrefix
	MDAbsoluteSymbol
	MDAssociated
	MDCallees
	MDIrrLoop
	MDAccessGroup
	MDCallback
	MDPreserveAccessIndex
	MDVCallVisibility
	MDNoUndef
	MDAnnotation
	MDNoSanitize
	MDFuncSanitize
	MDExclude
	MDMemProf
	MDCallSite
	MDKCFIType
	MDPCSections
	MDAssignID
	MDCoroOutsideFrame
	MDMMRA
	MDNoAliasAddrSpace
	MDCalleeType
	MDNoFree
	MDCaptures
	MDAllocToken
	MDImplicitRef

	// numFixedMDKinds is the first number of a module's own kinds.
	numFixedMDKinds
)

// IsFixed reports whether LLVM defines the kind, so that it has the same number in every module.
func (k MDKind) IsFixed() bool { return k < numFixedMDKinds }

var fixedMDKinds = [numFixedMDKinds]string{
	MDDbg:                   "dbg",
	MDTBAA:                  "tbaa",
	MDProf:                  "prof",
	MDFPMath:                "fpmath",
	MDRange:                 "range",
	MDTBAAStruct:            "tbaa.struct",
	MDInvariantLoad:         "invariant.load",
	MDAliasScope:            "alias.scope",
	MDNoAlias:               "noalias",
	MDNonTemporal:           "nontemporal",
	MDParallelLoopAccess:    "llvm.mem.parallel_loop_access",
	MDNonNull:               "nonnull",
	MDDereferenceable:       "dereferenceable",
	MDDereferenceableOrNull: "dereferenceable_or_null",
	MDMakeImplicit:          "make.implicit",
	MDUnpredictable:         "unpredictable",
	MDInvariantGroup:        "invariant.group",
	MDAlign:                 "align",
	MDLoop:                  "llvm.loop",
	MDType:                  "type",
	MDSectionPrefix:         "section_prefix",
	MDAbsoluteSymbol:        "absolute_symbol",
	MDAssociated:            "associated",
	MDCallees:               "callees",
	MDIrrLoop:               "irr_loop",
	MDAccessGroup:           "llvm.access.group",
	MDCallback:              "callback",
	MDPreserveAccessIndex:   "llvm.preserve.access.index",
	MDVCallVisibility:       "vcall_visibility",
	MDNoUndef:               "noundef",
	MDAnnotation:            "annotation",
	MDNoSanitize:            "nosanitize",
	MDFuncSanitize:          "func_sanitize",
	MDExclude:               "exclude",
	MDMemProf:               "memprof",
	MDCallSite:              "callsite",
	MDKCFIType:              "kcfi_type",
	MDPCSections:            "pcsections",
	MDAssignID:              "DIAssignID",
	MDCoroOutsideFrame:      "coro.outside.frame",
	MDMMRA:                  "mmra",
	MDNoAliasAddrSpace:      "noalias.addrspace",
	MDCalleeType:            "callee_type",
	MDNoFree:                "nofree",
	MDCaptures:              "captures",
	MDAllocToken:            "alloc_token",
	MDImplicitRef:           "implicit.ref",
}

// MDKind returns the kind of attachment that has this name, which it makes if need be.
func (m *Module) MDKind(name string) MDKind {
	if i := slices.Index(fixedMDKinds[:], name); i >= 0 {
		return MDKind(i)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	kind, ok := m.mdKindByName[name]
	if !ok {
		kind = numFixedMDKinds + MDKind(len(m.mdKindNames))
		m.mdKindByName[name], m.mdKindNames = kind, append(m.mdKindNames, name)
	}
	return kind
}

// MDKindName returns the name of a kind of attachment.
func (m *Module) MDKindName(kind MDKind) string {
	if kind < numFixedMDKinds {
		return fixedMDKinds[kind]
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.mdKindNames[kind-numFixedMDKinds]
}
