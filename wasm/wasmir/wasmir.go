// Package wasmir lifts the functions of a WebAssembly module to LLVM IR, and lowers them again after
// any passes have run.
//
//	m, err := wasmir.Read(data, wasm.Options{})
//	…
//	err = iropt.Optimize(ctx, m, "default<O2>")
//	…
//	lowered, report, err := wasmir.Lower(m, wasmir.LowerOptions{})
//
// The IR has exactly the meaning of the code: it is never undefined, and a trap is a call that may read
// all memory and not return. docs/webassembly.md shows how each instruction is lifted.
package wasmir

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/target"
	"github.com/ir-opt/iropt/wasm"
)

const (
	triple = "wasm32-unknown-unknown"

	externRefSpace, funcRefSpace = 10, 20
	// Each global has an address space of its own, from this one up. So no pass can make a pointer that
	// may be to either of two, which WebAssembly could not express.
	firstGlobalSpace = 256
)

// A program ties an IR module to the WebAssembly module that it was lifted from, which never changes.
type program struct {
	source *wasm.Module
	module *ir.Module
	usage

	bodies     []wasm.Body    // by FuncID. Their code is not in source, which is cloned for each lowering.
	funcs      []*ir.Function // by FuncID
	signatures []*ir.Type     // by TypeID
	globals    []global       // by GlobalID
	memory     *ir.Value      // address 0
	minMemory  uint64         // the bytes that are always in bounds
	isShared   bool           // with other threads
	check      *ir.Function
	conv       ir.CallConv

	mu         sync.Mutex
	operations map[*ir.Function]operation
}

// Format returns "WebAssembly".
func (*program) Format() string { return "WebAssembly" }

// usage is what the source does with its items and with the later features of WebAssembly.
type usage struct {
	isVisible         map[wasm.Ref]bool // to the host, or through a reference
	isRead, isWritten []bool            // by GlobalID
	signExtension     bool
	bulkMemory        bool
	tailCalls         bool
}

type global struct {
	address  *ir.Value // nil unless it is a variable in the IR
	constant *wasm.ConstExpr
	// mayAlias says that the host could supply the same global for another import.
	mayAlias bool
}

// Read decodes a module and lifts it.
func Read(data []byte, options wasm.Options) (*ir.Module, error) {
	source, err := wasm.Decode(data, options)
	if err != nil {
		return nil, err
	}
	return lift(source, options)
}

// Lift validates a module and returns its functions as IR. Later edits of the module do not matter.
func Lift(source *wasm.Module, options wasm.Options) (*ir.Module, error) {
	if err := source.Validate(options); err != nil {
		return nil, err
	}
	return lift(source.Clone(), options)
}

func lift(source *wasm.Module, options wasm.Options) (*ir.Module, error) {
	if limit := ir.MaxAddrSpace - firstGlobalSpace; source.Globals.IDLimit() > limit {
		return nil, fmt.Errorf("the module has more than the limit of %d globals", limit)
	}
	m := ir.NewModule()
	layout, err := ir.ParseDataLayout(target.Parse(triple).DataLayout())
	if err != nil {
		return nil, err
	}
	m.SetLayout(layout)
	p := &program{source: source, module: m, usage: findUsage(source), operations: map[*ir.Function]operation{}}
	m.Triple, m.Container = triple, p
	p.declareMemory()
	p.declareGlobals()
	defined := p.declareFuncs()
	p.bodies = make([]wasm.Body, source.Funcs.IDLimit())
	for id, f := range source.Funcs.All() {
		p.bodies[id], f.Code = f.Body, nil
	}
	m.Freeze()
	defer m.Thaw()
	return m, parallel.Try(parallel.Workers(options.Workers), len(defined), func() func(int) error {
		l := newLifter(p)
		return func(i int) error { return l.lift(defined[i]) }
	})
}

func findUsage(m *wasm.Module) usage {
	u := usage{isVisible: map[wasm.Ref]bool{}, isRead: make([]bool, m.Globals.IDLimit()), isWritten: make([]bool, m.Globals.IDLimit())}
	note := func(in wasm.Instr) {
		switch in.Op {
		case wasm.OpRefFunc:
			u.isVisible[in.Func().Ref()] = true
		case wasm.OpGlobalGet:
			u.isRead[in.Global()] = true
		case wasm.OpGlobalSet:
			u.isWritten[in.Global()] = true
		case wasm.OpI32Extend8S, wasm.OpI32Extend16S, wasm.OpI64Extend8S, wasm.OpI64Extend16S, wasm.OpI64Extend32S:
			u.signExtension = true
		case wasm.OpMemoryCopy, wasm.OpMemoryFill:
			u.bulkMemory = true
		case wasm.OpReturnCall, wasm.OpReturnCallIndirect:
			u.tailCalls = true
		}
	}
	for _, f := range m.Funcs.All() {
		for _, in := range f.Code {
			note(in)
		}
	}
	for _, elem := range m.Elems.All() {
		for _, item := range elem.Items {
			note(item.Instr)
		}
	}
	for _, g := range m.Globals.All() {
		note(g.Init.Instr)
	}
	for _, export := range m.Exports {
		u.isVisible[export.Item] = true
	}
	if m.Start != nil {
		u.isVisible[m.Start.Ref()] = true
	}
	return u
}

// symbol returns the IR's name for an item. As in the text format it starts with $, so it is never
// taken for an intrinsic or a function of the C library.
func symbol(name string, item wasm.Ref) string {
	if name == "" {
		return fmt.Sprintf("$%v.%d", item.Kind, item.ID)
	}
	return "$" + strings.ReplaceAll(name, "\x00", "_")
}

func (p *program) declareMemory() {
	_, memory := p.source.Memory()
	if memory == nil {
		return
	}
	m := p.module
	bytes := ir.NewGlobal(ir.OpVariable, "memory", ir.ArrayOf(m.Int(8), 0), 0)
	m.Add(bytes)
	p.memory, p.minMemory, p.isShared = bytes.Value(), memory.Min*wasm.PageSize, memory.Shared
	p.check = m.AddFunction(checkName, ir.FuncOf(m.Void(), m.Int(32), m.Int(64)))
	p.check.SetAttrs(p.attrsFor(wasm.Traps))
}

func (p *program) declareGlobals() {
	mutableImports := map[wasm.ValType]int{}
	for _, g := range p.source.Globals.All() {
		if g.Import != nil && g.Mutable {
			mutableImports[g.Type]++
		}
	}
	p.globals = make([]global, p.source.Globals.IDLimit())
	for id, g := range p.source.Globals.All() {
		isPrivate := g.Import == nil && !p.isVisible[id.Ref()]
		switch {
		case g.Import == nil && (!g.Mutable || isPrivate && !p.isWritten[id]):
			p.globals[id].constant = &g.Init
		case !isPrivate || p.isRead[id]:
			variable := ir.NewGlobal(ir.OpVariable, symbol(g.Name, id.Ref()), p.typeOf(g.Type), firstGlobalSpace+uint32(id))
			variable.Constant = !g.Mutable
			p.module.Add(variable)
			p.globals[id] = global{address: variable.Value(), mayAlias: g.Import != nil && g.Mutable && mutableImports[g.Type] > 1}
		}
	}
}

// declareFuncs returns the functions that have bodies.
func (p *program) declareFuncs() (defined []wasm.FuncID) {
	m := p.module
	if p.tailCalls {
		p.conv = ir.ConvTail // the one that allows musttail between different signatures
	}
	p.signatures = make([]*ir.Type, p.source.Types.IDLimit())
	for id, t := range p.source.Types.All() {
		p.signatures[id] = p.signatureOf(t.Params, t.Results)
	}
	// A table of constants would need room in the memory, all of which is the program's. Endless recursion
	// traps, and would not as a loop.
	attrs := m.AttrList(m.AttrSet(ir.AttrMinSize.Attr(), ir.AttrOptSize.Attr(), ir.AttrNoUnwind.Attr(), ir.AttrNullPointerIsValid.Attr(),
		ir.StringAttr("no-builtins", ""), ir.StringAttr("no-jump-tables", "true"), ir.StringAttr("disable-tail-calls", "true")), nil)
	p.funcs = make([]*ir.Function, p.source.Funcs.IDLimit())
	for id, source := range p.source.Funcs.All() {
		f := m.AddFunction(symbol(source.Name, id.Ref()), p.signatures[source.Type])
		if p.funcs[id], f.Conv = f, p.conv; source.Import != nil {
			f.AddAttrs(ir.OnFunc, ir.AttrNoUnwind.Attr())
			continue
		}
		if f.SetAttrs(attrs); runsLong(source.Code) {
			f.AddAttrs(ir.OnFunc, ir.AttrNoInline.Attr())
		}
		if defined = append(defined, id); !p.isVisible[id.Ref()] {
			f.MakeLocal(ir.Internal)
		}
	}
	return defined
}

// runsLong reports whether a body is better left a function even if it has one caller. Inlining it would
// save a few bytes, but engines optimize a hot function only for its next call, and allocate
// registers less well in a large one.
func runsLong(code []wasm.Instr) bool {
	const manyInstrs = 500
	return len(code) > manyInstrs || slices.ContainsFunc(code, func(in wasm.Instr) bool { return in.Op == wasm.OpLoop })
}
