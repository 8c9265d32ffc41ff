package verify

import (
	"strings"

	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/di"
)

// A role is a set of the parts that a node has been found fit to play.
type role uint8

const (
	asAccessTag role = 1 << iota
	asBaseType
	asScalarType
	asScopeList
	asAccessGroups
)

func (c *Checker) rolesOf(n *ir.Metadata) *role {
	if n.ID() >= len(c.known.roles) {
		c.known.roles = dense.Extended(c.known.roles, c.module.MetadataIDLimit())
	}
	return &c.known.roles[n.ID()]
}

// firstTime reports whether n has yet to be checked in that role, and takes it to be from now on.
func (c *Checker) firstTime(n *ir.Metadata, r role) bool {
	roles := c.rolesOf(n)
	first := *roles&r == 0
	*roles |= r
	return first
}

func isString(n *ir.Metadata) bool { return n.Is(di.String) }

func intOf(n *ir.Metadata) (apint.Int, bool) {
	if v := n.Const(); v != nil {
		return v.Int()
	}
	return apint.Int{}, false
}

func isInt(n *ir.Metadata) bool { return n.Const() != nil && n.Const().Op() == ir.OpConstInt }

// every reports whether all of n's operands from the first'th on satisfy ok.
func every(n *ir.Metadata, first int, ok func(*ir.Metadata) bool) bool {
	for i := first; i < n.NumOperands(); i++ {
		if !ok(n.Operand(i)) {
			return false
		}
	}
	return true
}

func (c *Checker) checkAttachments(v *ir.Value) {
	for kind, n := range v.Attachments() {
		if !canCarry(v, kind) {
			c.failf("this instruction cannot have !%s", c.module.MDKindName(kind))
		}
		switch kind {
		case ir.MDTBAA:
			c.checkAccessTag(n)
		case ir.MDAliasScope, ir.MDNoAlias:
			c.checkScopeList(n)
		case ir.MDProf:
			c.checkProfile(v, n)
		case ir.MDRange:
			c.checkRanges(n, kind, v.Type().Scalar())
		case ir.MDNoAliasAddrSpace:
			c.checkRanges(n, kind, c.module.Int(32))
		default:
			c.checkContents(kind, n)
		}
	}
	if c.seesModule() {
		c.followAttachments(v)
	}
}

// canCarry reports whether an instruction may have metadata of that kind.
func canCarry(v *ir.Value, kind ir.MDKind) bool {
	op, pointer := v.Op(), v.Type().IsPointer()
	_, access := v.AsAccess()
	switch kind {
	case ir.MDTBAA:
		return access || op == ir.OpCall || op == ir.OpVAArg
	case ir.MDRange:
		return op == ir.OpLoad || op == ir.OpCall || op == ir.OpInvoke
	case ir.MDNonNull, ir.MDAlign:
		return op == ir.OpLoad && pointer
	case ir.MDDereferenceable, ir.MDDereferenceableOrNull:
		return (op == ir.OpLoad || op == ir.OpIntToPtr) && pointer
	case ir.MDNoFree:
		return op == ir.OpIntToPtr && pointer
	case ir.MDInvariantGroup:
		return op == ir.OpLoad || op == ir.OpStore
	case ir.MDNoAliasAddrSpace:
		return access || op == ir.OpCall
	case ir.MDFPMath:
		return v.Type().Scalar().IsFloat()
	case ir.MDMemProf, ir.MDCallSite, ir.MDCalleeType, ir.MDAllocToken:
		return op.IsCall()
	case ir.MDMMRA:
		return access || op == ir.OpFence || op.IsCall() && (v.MayRead() || v.MayWrite())
	case ir.MDCaptures:
		return op == ir.OpStore && v.Operand(0).Type().IsPointer()
	}
	return true
}

// checkContents has the rules for attachments that do not depend on the instruction.
func (c *Checker) checkContents(kind ir.MDKind, n *ir.Metadata) {
	count, first := n.NumOperands(), n.Operand(0)
	switch kind {
	case ir.MDNonNull, ir.MDNoFree:
		c.requireOf(n, count == 0, "!nonnull and !nofree must be empty")
	case ir.MDAlign, ir.MDDereferenceable, ir.MDDereferenceableOrNull:
		c.requireOf(n, count == 1 && isIntOfWidth(first.Const(), 64), "!align and !dereferenceable must hold one i64")
		if bytes, _ := first.Uint64(); kind == ir.MDAlign {
			c.requireOf(n, bytes != 0, "an alignment cannot be 0")
			c.checkAlign(ir.Align(bytes))
		}
	case ir.MDFPMath:
		c.requireOf(n, count == 1 && first.Const() != nil && first.Const().Type() == c.module.Float(apfloat.Single), "!fpmath must hold one float")
		x, ok := first.Const().Float()
		c.requireOf(n, ok && x.IsFinite() && !x.IsZero() && !x.IsNegative(), "the accuracy in !fpmath must be a positive number")
	case ir.MDAccessGroup:
		isGroup := func(n *ir.Metadata) bool { return n.IsDistinct() && n.NumOperands() == 0 }
		c.requireOf(n, !c.firstTime(n, asAccessGroups) || every(n, 0, isGroup), "an access group must be an empty distinct node")
	case ir.MDMemProf:
		c.requireOf(n, count > 0 && every(n, 0, isMemoryProfile), "!memprof must list nodes of a call stack, a string and pairs of integers")
	case ir.MDCallSite:
		c.requireOf(n, isCallStack(n), "!callsite must list integers")
	case ir.MDCalleeType:
		c.requireOf(n, every(n, 0, isGeneralizedType), "!callee_type must list pairs of 0 and a generalized type's name")
	case ir.MDMMRA:
		isTag := func(n *ir.Metadata) bool { return n.Is(di.Tuple) && n.NumOperands() == 2 && every(n, 0, isString) }
		c.requireOf(n, isTag(n) || n.Is(di.Tuple) && every(n, 0, isTag), "!mmra must be a pair of strings or a list of such pairs")
	case ir.MDAnnotation:
		isNote := func(n *ir.Metadata) bool { return isString(n) || n.Is(di.Tuple) && every(n, 0, isString) }
		c.requireOf(n, n.Is(di.Tuple) && count > 0 && every(n, 0, isNote), "!annotation must list strings or tuples of strings")
	case ir.MDCaptures:
		isComponent := func(n *ir.Metadata) bool { part, _ := ir.ParseCaptures(n.Text()); return part != ir.CapturesNone }
		c.requireOf(n, count > 0 && every(n, 0, isComponent), "!captures must list components of a pointer")
	case ir.MDAllocToken:
		c.requireOf(n, count == 2 && isString(first) && isInt(n.Operand(1)), "!alloc_token must hold a string and an integer")
	}
}

func isCallStack(n *ir.Metadata) bool { return n.NumOperands() > 0 && every(n, 0, isInt) }

func isMemoryProfile(n *ir.Metadata) bool {
	isPair := func(n *ir.Metadata) bool { return n.NumOperands() == 2 && every(n, 0, isInt) }
	return isCallStack(n.Operand(0)) && isString(n.Operand(1)) && every(n, 2, isPair)
}

func isGeneralizedType(n *ir.Metadata) bool {
	offset, ok := n.Operand(0).Uint64()
	return n.NumOperands() == 2 && ok && offset == 0 && strings.HasSuffix(n.Operand(1).Text(), ".generalized")
}

func (c *Checker) checkScopeList(list *ir.Metadata) {
	if !c.firstTime(list, asScopeList) {
		return
	}
	// A scope is an identity, a domain and perhaps a name; a domain is an identity and perhaps a name.
	shaped := func(n *ir.Metadata, fields int) bool {
		return (n.NumOperands() == fields || n.NumOperands() == fields+1 && isString(n.Operand(fields))) &&
			(n.Operand(0) == n || isString(n.Operand(0)))
	}
	for _, scope := range list.Operands() {
		c.requireOf(list, shaped(scope, 2), "an alias scope must hold itself or a string, a domain, and perhaps a name")
		c.requireOf(scope, shaped(scope.Operand(1), 1), "the domain of an alias scope must hold itself or a string, and perhaps a name")
	}
}

// contains reports whether x is in an interval that may wrap.
func contains(r ir.Interval, x apint.Int) bool { return x.Sub(r.Lo).Ult(r.Hi.Sub(r.Lo)) }

// checkRanges checks a list of intervals of integers of type t.
func (c *Checker) checkRanges(n *ir.Metadata, kind ir.MDKind, t *ir.Type) {
	c.requireOf(n, n.NumOperands() > 0 && n.NumOperands()%2 == 0, "ranges must be one or more pairs of bounds")
	for _, bound := range n.Operands() {
		c.requireOf(n, isInt(bound) && bound.Const().Type() == t, "the bounds of a range must be integers of the value's type")
	}
	apart := func(a, b ir.Interval) bool {
		return !a.Lo.Eq(a.Hi) && !b.Lo.Eq(b.Hi) && !contains(a, b.Lo) && !contains(b, a.Lo) && !a.Hi.Eq(b.Lo) && !b.Hi.Eq(a.Lo)
	}
	var first, prev ir.Interval
	for i := 0; i < n.NumOperands(); i += 2 {
		var r ir.Interval
		r.Lo, _ = intOf(n.Operand(i))
		r.Hi, _ = intOf(n.Operand(i + 1))
		c.requireOf(n, !r.Lo.Eq(r.Hi) || kind == ir.MDAbsoluteSymbol && r.Lo.IsAllOnes(), "a range cannot be empty or full")
		if i == 0 {
			first = r
		} else {
			c.requireOf(n, prev.Lo.Slt(r.Lo) && apart(prev, r) && apart(first, r), "ranges must ascend, with gaps between them")
		}
		prev = r
	}
}

// numWeights returns how many branch weights an instruction takes, or 0.
func numWeights(v *ir.Value) int {
	switch v.Op() {
	case ir.OpBr, ir.OpCondBr, ir.OpSwitch, ir.OpIndirectBr, ir.OpInvoke, ir.OpCallBr:
		return v.NumSuccs()
	case ir.OpCall:
		return 1
	case ir.OpSelect:
		return 2
	}
	return 0
}

func (c *Checker) checkProfile(v *ir.Value, n *ir.Metadata) {
	switch n.Operand(0).Text() {
	case "branch_weights":
		first := 1
		if isString(n.Operand(1)) {
			first++ // it tells where the weights come from
		}
		count := n.NumOperands() - first
		c.requireOf(n, count > 0 && (count == numWeights(v) || count == 1 && v.Op() == ir.OpInvoke), "this is the wrong number of branch weights")
		c.requireOf(n, every(n, first, isInt), "branch weights must be integers")
	case "unknown":
		c.requireOf(n, numWeights(v) > 0, "only an instruction that can have branch weights can have an unknown profile")
		c.checkUnknownProfile(n)
	case "VP":
		const indirectCall, memorySize, virtualTable = 0, 1, 2
		kind, ok := n.Operand(1).Uint64()
		c.requireOf(n, ok && kind <= virtualTable && n.NumOperands() >= 5 && n.NumOperands()%2 == 1,
			"a value profile must be a kind, a total, and pairs of a value and a count")
		c.requireOf(n, v.Op().IsCall() || kind != indirectCall && kind != memorySize, "this kind of value profile belongs on a call")
	default:
		c.requireOf(n, false, "an instruction's !prof must begin with branch_weights, VP or unknown")
	}
}

func (c *Checker) checkUnknownProfile(n *ir.Metadata) {
	c.requireOf(n, n.NumOperands() == 2 && n.Operand(1).Text() != "", "an unknown profile must name the pass that lost it")
}
