package ir

import (
	"iter"
	"slices"

	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A Call is a view of a call, invoke or callbr. Argument i is operand i.
type Call struct{ *Value }

// AsCall returns the view of a call, invoke or callbr.
func (v *Value) AsCall() (Call, bool) { return Call{v}, v.op.IsCall() }

type callSite struct {
	signature *Type
	attrs     *AttrList
	bundles   *[]bundleSpan // shared by clones, and never changed
	numArgs   int32
	numLabels int32
}

type bundleSpan struct {
	tag   string
	count int
}

// A Bundle is an operand bundle.
type Bundle struct {
	Tag    string
	Inputs []*Value
}

// A CallSpec is all that makes a call, invoke or callbr, but for flags and metadata.
type CallSpec struct {
	Op        Opcode // OpCall if left out
	Callee    *Value
	Signature *Type // the callee's own if left out
	Args      []*Value
	Bundles   []Bundle
	Targets   []*Block // normal and unwind, or default and indirect ones
	Attrs     *AttrList
	Conv      CallConv
	Tail      TailKind
}

// NewCall returns a detached call, invoke or callbr, unchecked.
func (a *Arena) NewCall(spec *CallSpec) Call {
	site := a.newCallSite()
	*site = callSite{signature: spec.Signature, attrs: spec.Attrs, numArgs: int32(len(spec.Args)), numLabels: int32(len(spec.Targets))}
	if site.signature == nil {
		site.signature = spec.Callee.calleeSignature()
	}
	n := len(spec.Args) + len(spec.Targets) + 1
	if len(spec.Bundles) > 0 {
		spans := make([]bundleSpan, len(spec.Bundles))
		for i, bundle := range spec.Bundles {
			spans[i] = bundleSpan{bundle.Tag, len(bundle.Inputs)}
			n += len(bundle.Inputs)
		}
		site.bundles = &spans
	}
	op := spec.Op
	if op == OpInvalid {
		op = OpCall
	}
	v := a.newShell(op, site.signature.elem, n)
	v.sub, v.bits = uint8(spec.Tail), uint32(spec.Conv)
	setPayload(v, site)
	uses := attachAll(v.operands(), spec.Args)
	for _, bundle := range spec.Bundles {
		uses = attachAll(uses, bundle.Inputs)
	}
	for i, target := range spec.Targets {
		uses[i].attach(&target.label)
	}
	v.use(n - 1).attach(spec.Callee)
	return Call{v}
}

func attachAll(uses []Use, values []*Value) (rest []Use) {
	for i, v := range values {
		uses[i].attach(v)
	}
	return uses[len(values):]
}

// calleeSignature returns the type of a function or of inline assembly, and otherwise nil.
func (v *Value) calleeSignature() *Type {
	if g, ok := v.AsGlobal(); ok && g.valueType.kind == FuncType {
		return g.valueType
	}
	asm, _ := v.AsInlineAsm()
	return asm.Signature
}

// Spec returns what would make c again. To change the arguments, bundles or opcode of a call, edit
// its spec and give that to [Call.Rebuild].
func (c Call) Spec() *CallSpec {
	spec := &CallSpec{
		Op: c.op, Callee: c.Callee(), Signature: c.Signature(), Args: c.AppendArgs(nil), Bundles: c.Bundles(),
		Attrs: c.Attrs(), Conv: c.Conv(), Tail: c.Tail(),
	}
	for i := range c.NumSuccs() {
		spec.Targets = append(spec.Targets, c.Succ(i))
	}
	return spec
}

// Rebuild puts a call made from spec before c, with c's name, flags and metadata. The caller
// replaces and erases c.
func (c Call) Rebuild(spec *CallSpec) Call {
	made := c.arena().NewCall(spec)
	made.InsertBefore(c.Value)
	made.TakeRecords(c.Value)
	made.TakeName(c.Value)
	made.SetFlags(c.flags).CopyMetadata(c.Value)
	made.pos = c.pos
	return made
}

// AddBundle replaces c by a call that has one more operand bundle, and returns that.
func (c Call) AddBundle(bundle Bundle) Call { return c.replaceBundles(append(c.Bundles(), bundle)) }

// RemoveBundles replaces c by a call without the operand bundles of that tag, and returns that.
func (c Call) RemoveBundles(tag string) Call {
	return c.replaceBundles(slices.DeleteFunc(c.Bundles(), func(b Bundle) bool { return b.Tag == tag }))
}

func (c Call) replaceBundles(bundles []Bundle) Call {
	spec := c.Spec()
	spec.Bundles = bundles
	made := c.Rebuild(spec)
	c.ReplaceAndErase(made.Value)
	return made
}

func (c Call) site() *callSite { return payloadOf[callSite](c.Value) }

// Signature returns the function type by which the callee is called.
func (c Call) Signature() *Type { return c.site().signature }

// Callee returns the called operand.
func (c Call) Callee() *Value { return c.Operand(c.NumOperands() - 1) }

// SetCallee changes the called operand, and not the signature.
func (c Call) SetCallee(callee *Value) { c.SetOperand(c.NumOperands()-1, callee) }

// IsCallee reports whether u is the called operand of a call.
func (u *Use) IsCallee() bool { return u.user.op.IsCall() && u == u.user.use(u.user.NumOperands()-1) }

// Target returns the function that is called directly and by its own type, or nil.
func (c Call) Target() *Function {
	if f, ok := c.Callee().AsFunction(); ok && f.valueType == c.Signature() {
		return f
	}
	return nil
}

// Intrinsic returns which known intrinsic v calls, and intrinsic.None for any other value.
func (v *Value) Intrinsic() intrinsic.ID {
	if v.op.IsCall() && v.numOperands > 0 {
		if f, ok := (Call{v}).Callee().AsFunction(); ok && f.intrinsic != intrinsic.None && f.valueType == (Call{v}).Signature() {
			return f.intrinsic
		}
	}
	return intrinsic.None
}

// NumArgs returns the number of arguments.
func (c Call) NumArgs() int { return int(c.site().numArgs) }

// Arg returns argument i.
func (c Call) Arg(i int) *Value { return c.operands()[:c.NumArgs()][i].value }

// Args yields the arguments with their indices.
func (c Call) Args() iter.Seq2[int, *Value] {
	return func(yield func(int, *Value) bool) {
		for i := 0; i < c.NumArgs() && yield(i, c.Operand(i)); i++ {
		}
	}
}

// AppendArgs appends the arguments to dst.
func (c Call) AppendArgs(dst []*Value) []*Value { return appendValues(dst, c.operands()[:c.NumArgs()]) }

// Conv returns the calling convention.
func (c Call) Conv() CallConv { return CallConv(c.bits) }

// SetConv sets the calling convention.
func (c Call) SetConv(cc CallConv) { c.bits = uint32(cc) }

// Tail returns the tail-call marker.
func (c Call) Tail() TailKind { return TailKind(c.sub) }

// SetTail sets the tail-call marker.
func (c Call) SetTail(kind TailKind) { c.sub = uint8(kind) }

// IsMustTail reports whether v is a musttail call.
func (v *Value) IsMustTail() bool { return v.op == OpCall && TailKind(v.sub) == MustTail }

// HasBundles reports whether c has operand bundles.
func (c Call) HasBundles() bool { return c.site().bundles != nil }

func (c Call) bundleSpans() []bundleSpan {
	if spans := c.site().bundles; spans != nil {
		return *spans
	}
	return nil
}

// Bundles returns a copy of the operand bundles.
func (c Call) Bundles() []Bundle {
	var bundles []Bundle
	at := c.NumArgs()
	for _, span := range c.bundleSpans() {
		bundles = append(bundles, Bundle{span.tag, appendValues(nil, c.operands()[at:at+span.count])})
		at += span.count
	}
	return bundles
}

// Bundle returns the first operand bundle with that tag.
func (c Call) Bundle(tag string) (Bundle, bool) {
	if i := slices.IndexFunc(c.bundleSpans(), func(span bundleSpan) bool { return span.tag == tag }); i >= 0 {
		return c.Bundles()[i], true
	}
	return Bundle{}, false
}

// BundleOperands returns which operands the first bundle with that tag holds, without copying them.
func (c Call) BundleOperands(tag string) (first, count int, ok bool) {
	first = c.NumArgs()
	for _, span := range c.bundleSpans() {
		if span.tag == tag {
			return first, span.count, true
		}
		first += span.count
	}
	return 0, 0, false
}

// IsBundleOperand reports whether operand i is an input of a bundle.
func (c Call) IsBundleOperand(i int) bool {
	return i >= c.NumArgs() && i < c.NumOperands()-1-int(c.site().numLabels)
}
