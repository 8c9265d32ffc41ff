package trial

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/ir-opt/iropt/analysis/refine/internal/witness"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/interp"
)

// A run is one function on one input. All that is made up for it follows from the
// seed, so the other function meets the same world.
type run struct {
	*plan
	function *ir.Function
	seed     uint64
	machine  *interp.Machine
	doubt    string // why a difference may be no fault

	args    []interp.Value
	regions []*region        // the input objects, then the variables as they are needed
	shared  []*interp.Object // those that any pointer may lead to
	events  []event
	result  interp.Result
}

// A region is an object that the caller can see.
type region struct {
	*interp.Object
	initial []interp.Byte
	attrs   *ir.AttrSet // of the argument that it was made for
}

// An event is a call to an unknown function that may do anything.
type event struct {
	callee  string
	args    []interp.Value
	pointed [][]interp.Byte // what the callee can read through each argument
	result  interp.Value
}

// random returns the numbers for one purpose.
func (r *run) random(purpose ...any) *rand.Rand {
	h := fnv.New64a()
	fmt.Fprintln(h, purpose...)
	return rand.New(rand.NewPCG(r.seed, h.Sum64()))
}

// run runs f. With adversarial, undef and freeze are not always zero.
func (p *plan) run(ctx context.Context, f *ir.Function, seed uint64, adversarial bool) *run {
	r := &run{plan: p, function: f, seed: seed, doubt: p.doubt}
	config := interp.Options{MaxSteps: maxSteps, MaxMemory: maxMemory, Extern: r.extern, Opaque: r.isOpaque, InitGlobal: r.initGlobal}
	if adversarial {
		random := r.random("choices")
		config.Chooser = func(kind interp.Choice, width int) apint.Int {
			if kind == interp.AddressChoice {
				return apint.Zero(width)
			}
			return r.integer(random, width)
		}
	}
	r.machine = interp.New(f.Module(), config)
	if err := r.makeInputs(); err != nil {
		r.result = interp.Result{Outcome: interp.Unsupported, Reason: err.Error()}
		return r
	}
	r.result = r.machine.Run(ctx, f, r.args...)
	for _, x := range scalars(r.result.Value) {
		if o, _ := x.Object(); o != nil && o.IsFreed() {
			r.doubt = "a dangling result"
		}
	}
	if r.result.Outcome > interp.Unwound && r.result.Outcome < interp.Undefined && f.Has(ir.AttrWillReturn) {
		r.doubt = "willreturn"
	}
	return r
}

func (r *run) isOpaque(f *ir.Function) bool {
	if f.IsInterposable() || !r.Readable(f) {
		return true
	}
	if r.source.Module() != r.target.Module() { // then the callee has been optimized too
		if apart, doubt := readPromises(f); apart || doubt != "" || f.Name() == "" {
			r.doubt = "what is promised in " + witness.GlobalName(&f.Global)
		}
	}
	if r.library.Lookup(f) != nil || slices.ContainsFunc(f.Args(), func(arg *ir.Value) bool { return arg.ArgAttrs().Has(ir.AttrNoAlias) }) {
		r.doubt = "what is promised of " + witness.GlobalName(&f.Global)
	}
	return false
}

// extern plays an unknown function, within what its attributes allow.
func (r *run) extern(c *interp.Call) interp.Value {
	call, name := ir.Call{Value: c.Site}, witness.GlobalName(&c.Callee.Global)
	if c.Site == nil || c.Callee.IsIntrinsic() || call.Has(ir.AttrReturnsTwice) {
		c.Stop(interp.Unsupported, "a call to %s", name)
	}
	if r.library.Lookup(c.Callee) != nil || call.Has(ir.AttrAllocKind) || call.Has(ir.AttrAllocSize) || call.Target() == nil {
		r.doubt = "what " + name + " does"
	}
	if r.source.Module() != r.target.Module() && !c.Callee.IsDeclaration() {
		r.doubt = "a change in " + name
	}
	var random *rand.Rand
	isEvent := call.Memory().At(ir.InaccessibleMem) == ir.Mod|ir.Ref && call.Memory().At(ir.OtherMem).Writes()
	if isEvent {
		random = r.random("event", len(r.events))
		r.events = append(r.events, r.observe(c, name, random))
	} else { // it does nothing, so it may be moved, merged or dropped
		random = r.random(name, r.quietArgs(c))
	}
	for i, arg := range c.Args {
		if byVal, ok := call.AttrAt(ir.OnParam(i), ir.AttrByVal); ok {
			c.Load(arg.Offset(max(int64(byVal.Type().Size()), 1)-1), r.function.Module().Int(8)) // the call copies it
		}
		if call.HasAt(ir.OnParam(i), ir.AttrInitializes) {
			r.doubt = "what " + name + " initializes"
		}
	}
	if isEvent && r.exception != nil && random.IntN(8) == 0 && !call.Has(ir.AttrNoUnwind) {
		c.Unwind()
		return interp.Zero(r.exception)
	}
	if call.Has(ir.AttrNoReturn) {
		c.Exit(interp.Value{})
	}
	result := r.answer(c, random)
	if isEvent {
		r.events[len(r.events)-1].result = result
	}
	return result
}

func (r *run) answer(c *interp.Call, random *rand.Rand) interp.Value {
	call, t := ir.Call{Value: c.Site}, c.ResultType()
	for i, arg := range c.Args {
		if call.HasAt(ir.OnParam(i), ir.AttrReturned) {
			return arg
		}
	}
	switch {
	case t.IsVoid():
		return interp.Value{}
	case !canMake(t):
		c.Stop(interp.Unsupported, "a result of type %v", t)
	case t.IsPointer() && call.HasAt(ir.OnResult, ir.AttrNoAlias):
		return c.Alloc(objectSize, objectAlign)
	case t.IsPointer() && r.apart:
		r.doubt = "alias metadata"
	}
	return r.value(random, t, true)
}

// quietArgs describes the arguments of a call whose result follows from them.
func (r *run) quietArgs(c *interp.Call) string {
	var text string
	for _, arg := range c.Args {
		for _, x := range scalars(arg) {
			if o, _ := x.Object(); !x.IsDefined() || o != nil && o.Kind() != interp.InputObject {
				r.doubt = "an argument that may change"
			}
			text += x.Bits().String() + " "
		}
	}
	return text
}

// observe records a call with what it can read through its arguments, and writes where it may.
func (r *run) observe(c *interp.Call, name string, random *rand.Rand) event {
	const maxSize, maxRead = 1024, 64
	call, e := ir.Call{Value: c.Site}, event{callee: name, args: c.Args, pointed: make([][]interp.Byte, len(c.Args))}
	var writes []interp.Value
	for i, arg := range c.Args {
		o, offset := arg.Object()
		if r.CalleesWrite && r.function == r.source && call.Arg(i).Type().IsPointer() && !arg.IsDefined() {
			r.doubt = "what " + name + " writes" // the target may pass an object here
		}
		if o == nil || arg.IsPoison() || uint64(offset) >= o.Size() {
			continue
		}
		access, size := call.ArgAccess(i)&call.Memory().At(ir.ArgMem), int64(maxRead)
		if byVal, ok := call.AttrAt(ir.OnParam(i), ir.AttrByVal); ok {
			access, size = ir.Ref, min(size, int64(byVal.Type().Size()))
		}
		if access.Reads() && o.Size() <= maxSize && !call.HasAt(ir.OnParam(i), ir.AttrDeadOnReturn) {
			if all, err := o.Bytes(); err == nil {
				e.pointed[i] = all[offset:min(offset+size, int64(len(all)))]
			}
		}
		if r.CalleesWrite && access.Writes() && !o.IsReadOnly() {
			writes = append(writes, arg)
		}
	}
	b := interp.Byte{Value: uint8(random.Uint32())}
	for _, p := range writes {
		o, offset := p.Object()
		if o.SetBytes(uint64(offset), []interp.Byte{b}) != nil || !r.mayWrite(o) {
			r.doubt = "what " + name + " writes"
		}
	}
	return e
}

// mayWrite reports whether no attribute of the function forbids a write to an object.
func (r *run) mayWrite(o *interp.Object) bool {
	return o.Kind() == interp.StackObject || r.function.Memory() == ir.AnyMemory &&
		!slices.ContainsFunc(r.regions, func(g *region) bool { return g.Object == o && !g.attrs.Access().Writes() })
}
