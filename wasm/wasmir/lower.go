package wasmir

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/wasm"
)

// LowerOptions adjust [Lower].
type LowerOptions struct {
	// Workers is how many function bodies are handled at once; 0 means one for each core.
	Workers int
	// AlwaysLower never keeps a function's original body, even where that is smaller.
	AlwaysLower bool
}

// A Report says what [Lower] did.
type Report struct {
	Lowered, Kept int // bodies: from the IR, and as they were
	Removed       int // items of all kinds that nothing uses any more
	Merged        int // functions
	// Dropped names the custom sections that spoke of the old code.
	Dropped []string
}

// ErrNotLifted is the error for IR that did not come from WebAssembly.
var ErrNotLifted = errors.New("only a module that was read from WebAssembly can be written as WebAssembly")

// A lowering is the state that the workers of one [Lower] share.
type lowering struct {
	*program
	out     *wasm.Module
	ids     map[*ir.Function]wasm.FuncID
	defined []*ir.Function
}

// Lower returns the module that m was lifted from, with the functions as they are in m now. Unused items
// are removed, identical functions merged and data segments packed. m must be valid, and is not changed.
func Lower(m *ir.Module, options LowerOptions) (*wasm.Module, Report, error) {
	p, ok := m.Container.(*program)
	if !ok {
		return nil, Report{}, ErrNotLifted
	}
	l := &lowering{program: p, out: p.source.Clone(), ids: map[*ir.Function]wasm.FuncID{}}
	if err := l.declare(); err != nil {
		return nil, Report{}, err
	}
	bodies := make([]lowered, len(l.defined))
	err := parallel.Try(parallel.Workers(options.Workers), len(l.defined), func() func(int) error {
		s := &selector{lowering: l}
		return func(i int) (err error) {
			if bodies[i].Body, err = s.lower(l.defined[i]); err == nil && !options.AlwaysLower {
				l.compare(l.defined[i], &bodies[i])
			}
			return err
		}
	})
	if err != nil {
		return nil, Report{}, err
	}
	var report Report
	intact := l.intactInterfaces(bodies)
	for i, f := range l.defined {
		id := l.ids[f]
		if bodies[i].isLarger && l.canKeep(id, &bodies[i].Body, intact) {
			l.out.Funcs.At(id).Body = l.bodies[id].Clone()
			report.Kept++
		} else {
			bodies[i].LocalNames = l.paramNames(id)
			l.out.Funcs.At(id).Body = bodies[i].Body
			report.Lowered++
		}
	}
	report.Removed = len(l.out.RemoveUnused())
	report.Merged = l.out.MergeFuncs(wasm.Options{Workers: options.Workers})
	l.out.PackData()
	report.Dropped = l.out.DropDebugInfo()
	return l.out, report, nil
}

// declare gives each function of the IR its ID and its present type.
func (l *lowering) declare() error {
	for g := range l.module.Globals() {
		if _, isFunc := g.Value().AsFunction(); !isFunc && (!g.IsDeclaration() || g.Value() != l.memory && g.Value().Type().AddrSpace() < firstGlobalSpace) {
			return fmt.Errorf("WebAssembly has no place for the new global %s", g.Value().OperandString())
		}
	}
	for id, source := range l.source.Funcs.All() {
		f := l.funcs[id]
		if l.ids[f] = id; source.Import == nil && l.isVisible[id.Ref()] && (f.Linkage.IsLocal() || !f.InModule()) {
			return fmt.Errorf("a pass has removed or internalized %s, which the host or a table can call", f.Value().OperandString())
		} else if source.Import == nil && f.InModule() && f.IsDeclaration() {
			l.out.Funcs.At(id).Body = l.bodies[id].Clone()
		}
	}
	types := map[*ir.Type]wasm.TypeID{}
	for _, f := range l.module.Functions() {
		if f.IsDeclaration() {
			continue
		}
		l.defined = append(l.defined, f)
		id, isOld := l.ids[f]
		if isOld && l.hasOwnSignature(id) {
			continue
		}
		if !isOld {
			id = l.out.Funcs.Add(wasm.Func{Name: f.Name()})
			l.ids[f] = id
		}
		t, known := types[f.Signature()]
		if !known {
			var params []wasm.ValType
			for _, param := range f.Signature().Params() {
				params = appendParts(params, param)
			}
			results := appendParts(nil, f.Signature().Result())
			if slices.Contains(params, wasm.NoType) || slices.Contains(results, wasm.NoType) || f.Signature().IsVariadic() {
				return fmt.Errorf("WebAssembly has no type for %s, which is %v", f.Value().OperandString(), f.Signature())
			}
			t = l.out.InternType(params, results)
			types[f.Signature()] = t
		}
		l.out.Funcs.At(id).Type = t
	}
	return nil
}

func (l *lowering) hasOwnSignature(id wasm.FuncID) bool {
	return int(id) < len(l.funcs) && l.funcs[id].Signature() == l.signatures[l.source.Funcs.At(id).Type]
}

func (l *lowering) paramNames(id wasm.FuncID) []wasm.Naming {
	if !l.hasOwnSignature(id) {
		return nil
	}
	params := uint32(len(l.source.Signature(id).Params))
	return slices.DeleteFunc(l.out.Funcs.At(id).LocalNames, func(n wasm.Naming) bool { return n.Index >= params })
}

// A lowered is a new body, with what decides whether the old one may stay.
type lowered struct {
	wasm.Body
	isLarger bool
	// starved are the functions that it passes, or returns from, what may be undefined. Passes that know
	// all of a function's calls stop passing the values that they have propagated.
	starved []wasm.FuncID
}

func (l *lowering) compare(f *ir.Function, body *lowered) {
	body.isLarger = l.hasOwnSignature(l.ids[f]) && l.bodies[l.ids[f]].Size() < body.Size()
	for v := range f.Instrs() {
		passesTo := f
		if call, ok := v.AsCall(); ok {
			passesTo = call.Target()
		} else if v.Op() != ir.OpRet {
			continue
		}
		for _, operand := range v.Operands() {
			if mayBeUndefined(operand) {
				if id, ok := l.ids[passesTo]; ok {
					body.starved = append(body.starved, id)
				}
			}
		}
	}
}

// intactInterfaces tells, by ID, which functions still take and return what they did.
func (l *lowering) intactInterfaces(bodies []lowered) []bool {
	intact := make([]bool, l.out.Funcs.IDLimit())
	for id := range l.source.Funcs.All() {
		intact[id] = l.hasOwnSignature(id) && !mayBeSpecialized(l.funcs[id])
	}
	for i := range bodies {
		for _, id := range bodies[i].starved {
			intact[id] = false
		}
	}
	return intact
}

// mayBeSpecialized reports whether f may be right only for the calls that the IR still has. An original
// body can have more, which were inlined or removed.
func mayBeSpecialized(f *ir.Function) bool {
	return f.Linkage.IsLocal() && slices.ContainsFunc(f.Args(), func(arg *ir.Value) bool {
		return !arg.HasUses() || arg.ArgAttrs().Has(ir.AttrRange)
	})
}

// mayBeUndefined reports whether v is undef or poison, or a struct, of which a part may be.
func mayBeUndefined(v *ir.Value) bool { return v.IsUndefOrPoison() || v.Type().IsStruct() }

// canKeep reports whether a function's original body would work in place of the lowered one, into which
// nothing has been inlined.
func (l *lowering) canKeep(id wasm.FuncID, body *wasm.Body, intact []bool) bool {
	if !intact[id] {
		return false
	}
	isDirectCall := func(in wasm.Instr) bool { return in.Op == wasm.OpCall || in.Op == wasm.OpReturnCall }
	stillCalled := map[wasm.FuncID]bool{}
	for _, in := range body.Code {
		if isDirectCall(in) {
			stillCalled[in.Func()] = true
		}
	}
	return !slices.ContainsFunc(l.bodies[id].Code, func(in wasm.Instr) bool {
		return isDirectCall(in) && !(stillCalled[in.Func()] && intact[in.Func()])
	})
}
