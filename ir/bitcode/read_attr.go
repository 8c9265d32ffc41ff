package bitcode

import (
	"math"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
)

// An attrGroup is the attributes of one place. A list of attributes is a list of groups.
type attrGroup struct {
	place ir.AttrPlace
	set   *ir.AttrSet
}

// placeCode numbers the result 0 and the parameters from 1; the function as a whole is -1.
func placeCode(place ir.AttrPlace) uint64 { return uint64(uint32(place - ir.OnResult)) }

const oldNoCapture = 11

// oldMemoryAttrs says what the function attributes from before memory(…) allow, by their codes.
var oldMemoryAttrs = map[uint64]ir.MemoryEffects{
	20: ir.NoMemory, 21: ir.ReadMemory, 52: ir.WriteMemory,
	45: (ir.Mod | ir.Ref).On(ir.ArgMem),
	49: (ir.Mod | ir.Ref).On(ir.InaccessibleMem),
	50: (ir.Mod | ir.Ref).On(ir.ArgMem) | (ir.Mod | ir.Ref).On(ir.InaccessibleMem),
}

func (o *outline) readAttrGroups(b bitstream.Block) {
	o.attrGroups = map[uint64]attrGroup{}
	var attrs []ir.Attr
	for code := range o.Records(b) {
		o.require(code == attrGroupCode, "expected a group of attributes")
		id, place := o.next(), ir.OnResult+ir.AttrPlace(int32(o.next()))
		o.require(place >= ir.OnFunc, "attributes belong to an impossible parameter")
		memory := ir.AnyMemory
		for attrs = attrs[:0]; o.more(); {
			if form := o.next(); form == attrKey || form == attrKeyText {
				attrs = append(attrs, o.stringAttr(form))
			} else if code := o.next(); form != attrFlag {
				attrs = append(attrs, o.attrWithArguments(form, code))
			} else if allowed, isOld := oldMemoryAttrs[code]; isOld && place == ir.OnFunc {
				memory &= allowed
			} else {
				attrs = append(attrs, o.flagAttr(code))
			}
		}
		if memory != ir.AnyMemory {
			attrs = append(attrs, memory.Attr())
		}
		o.attrGroups[id] = attrGroup{place, upgradeStringAttrs(o.m, o.m.AttrSet(attrs...))}
	}
}

// upgradeStringAttrs replaces the attributes that LLVM renames in bitcode, and leaves alone in text.
func upgradeStringAttrs(m *ir.Module, set *ir.AttrSet) *ir.AttrSet {
	take := func(key string) (text string, ok bool) {
		if text, ok = set.Text(key); ok {
			set = set.Filter(m, func(a ir.Attr) bool { return a.Key() != key })
		}
		return text, ok
	}
	all, saysAll := take("no-frame-pointer-elim")
	switch _, nonLeaf := take("no-frame-pointer-elim-non-leaf"); {
	case all == "true":
		set = set.With(m, ir.StringAttr("frame-pointer", "all"))
	case nonLeaf:
		set = set.With(m, ir.StringAttr("frame-pointer", "non-leaf"))
	case saysAll:
		set = set.With(m, ir.StringAttr("frame-pointer", "none"))
	}
	if valid, _ := take("null-pointer-is-valid"); valid == "true" {
		set = set.With(m, ir.AttrNullPointerIsValid.Attr())
	}
	return set
}

// upgradeStrictFP returns the attributes of a call. In a function that is not strictfp itself, LLVM takes a strictfp call in
// bitcode to mean only that the callee is not to be treated as a library function.
func (d *decoder) upgradeStrictFP(attrs *ir.AttrList, callee *ir.Value) *ir.AttrList {
	f, isDirect := callee.AsFunction()
	isStrict := attrs.Func().Has(ir.AttrStrictFP) || isDirect && f.Has(ir.AttrStrictFP)
	if !isStrict || d.body.function.Has(ir.AttrStrictFP) || isDirect && strings.HasPrefix(f.Name(), "llvm.experimental.constrained.") {
		return attrs
	}
	return attrs.Without(d.m, ir.OnFunc, ir.AttrStrictFP).With(d.m, ir.OnFunc, ir.AttrNoBuiltin.Attr())
}

func (o *outline) stringAttr(form uint64) ir.Attr {
	terminated := func() string {
		end := slices.Index(o.Ops, 0)
		o.require(end >= 0, tooShort)
		return o.textOf(o.take(uint64(end + 1))[:end])
	}
	if form == attrKey {
		return ir.StringAttr(terminated(), "")
	}
	return ir.StringAttr(terminated(), terminated())
}

const (
	asynchronousUWTable = 2
	wrongAttrForm       = "an attribute does not have the arguments that its kind takes"
)

func (o *outline) flagAttr(code uint64) ir.Attr {
	if code == oldNoCapture {
		return ir.CaptureInfo(0).Attr()
	}
	kind := member(o.decoder, attrCodes, code, "attribute")
	if kind == ir.AttrUWTable {
		return kind.Of(asynchronousUWTable)
	}
	o.require(kind.Form() == ir.AttrIsFlag, wrongAttrForm)
	return kind.Attr()
}

func (o *outline) attrWithArguments(form, code uint64) ir.Attr {
	switch kind := member(o.decoder, attrCodes, code, "attribute"); {
	case form == attrNumber && kind == ir.AttrMemory:
		return o.memoryEffects(o.next()).Attr()
	case form == attrNumber && kind.Form() == ir.AttrHasNumber:
		a := kind.Of(o.next())
		if !hasValidNumber(a) {
			o.failUnknown("argument of "+kind.String()+":", a.Number())
		}
		return a
	case form == attrType && kind.Form() == ir.AttrHasType:
		return kind.OfType(o.typ())
	case form == attrInterval && kind == ir.AttrRange:
		r := o.interval(o.intWidth(o.next()))
		o.require(!r.Lo.Eq(r.Hi) || r.Lo.IsZero(), "a range with equal bounds must be the empty one")
		return kind.OfIntervals(r)
	case form == attrIntervals && kind == ir.AttrInitializes:
		return kind.OfIntervals(o.initializedIntervals()...)
	}
	o.Fail(wrongAttrForm)
	return ir.Attr{}
}

func hasValidNumber(a ir.Attr) bool {
	switch n := a.Number(); a.Kind() {
	case ir.AttrAlign, ir.AttrAlignStack:
		return n != 0 && n&(n-1) == 0 && n <= uint64(ir.MaxAlign)
	case ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
		return n != 0
	case ir.AttrUWTable:
		return n != 0 && n <= asynchronousUWTable
	case ir.AttrNoFPClass:
		return n != 0 && n <= uint64(ir.FPAll)
	case ir.AttrAllocKind:
		return n < 2*uint64(ir.AllocAligned)
	case ir.AttrCaptures:
		// The higher bit of each component implies the lower.
		return n <= math.MaxUint8 && n&0xaa>>1&^n == 0
	}
	return true
}

func (o *outline) memoryEffects(code uint64) ir.MemoryEffects {
	effects := ir.MemoryEffects(o.atMost(code&(1<<memoryVersionShift-1), uint64(ir.AnyMemory), "set of memory effects"))
	if o.atMost(code>>memoryVersionShift, memoryVersion, "version of the memory attribute") < memoryVersion {
		return effects.With(ir.OtherMem, effects.At(ir.ErrnoMem))
	}
	return effects
}

func (o *outline) initializedIntervals() (intervals []ir.Interval) {
	count, width := o.next(), o.next()
	o.require(count > 0 && width == 64, wrongAttrForm)
	for range count {
		r := o.interval(64)
		ordered := r.Lo.Slt(r.Hi) && (len(intervals) == 0 || intervals[len(intervals)-1].Hi.Slt(r.Lo))
		o.require(ordered, "the ranges must be in order, apart, and not empty")
		intervals = append(intervals, r)
	}
	return intervals
}

func (o *outline) readAttrLists(b bitstream.Block) {
	var sets []*ir.AttrSet // by place
	for code := range o.Records(b) {
		o.require(code == attrListCode, "expected a list of attributes")
		sets = append(sets[:0], nil, nil)
		for _, id := range o.Ops {
			group, ok := o.attrGroups[id]
			if !ok {
				o.failUnknown("group of attributes", id)
			}
			if missing := int(group.place) + 1 - len(sets); missing > 0 {
				o.charge(uint64(missing))
				sets = append(sets, make([]*ir.AttrSet, missing)...)
			}
			o.require(sets[group.place] == nil, "a list has two groups of attributes for one place")
			sets[group.place] = group.set
		}
		o.attrLists = append(o.attrLists, o.m.AttrList(sets[ir.OnFunc], sets[ir.OnResult], sets[ir.OnParam(0):]...))
	}
}
