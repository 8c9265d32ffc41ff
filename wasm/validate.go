package wasm

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/ir-opt/iropt/internal/inputlimit"
	"github.com/ir-opt/iropt/internal/parallel"
)

// The limits on a valid module, beyond those of the specification. MaxParams and
// MaxLocals are those of the JavaScript API, which browsers hold to.
const (
	MaxInputSize = inputlimit.Size // bytes of input
	MaxParams    = 1000            // parameters of a type, and also its results
	MaxLocals    = 50000           // locals of a function, with its parameters
	MaxOperands  = 1 << 20         // values on a function's operand stack
)

// Validate checks a module that was built or edited. The error, if any, is an [*Error].
func (m *Module) Validate(options Options) error {
	for item := range m.items() {
		if err := m.checkItem(item); err != nil {
			return &Error{Offset: -1, Place: m.describe(item), Err: err}
		}
	}
	err := m.checkStart()
	taken := map[string]bool{}
	for _, export := range m.Exports {
		err = cmp.Or(err, m.checkExport(export, taken))
	}
	for _, custom := range m.Customs {
		err = cmp.Or(err, checkName(custom.Name))
	}
	if err != nil {
		return &Error{Offset: -1, Err: err}
	}
	defined := m.definedFuncs()
	return parallel.Try(parallel.Workers(options.Workers), len(defined), func() func(int) error {
		checker := newBodyChecker(m)
		return func(i int) error {
			if err := checker.check(m.Funcs.At(defined[i])); err != nil {
				return &Error{Offset: -1, Place: m.describe(defined[i].Ref()), Err: err}
			}
			return nil
		}
	})
}

func (m *Module) definedFuncs() (ids []FuncID) {
	for id, f := range m.Funcs.All() {
		if f.Import == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// describe names an item for a message.
func (m *Module) describe(item Ref) string {
	if name := *m.nameOf(item); name != "" {
		return fmt.Sprintf("%v (%.100q)", item, name)
	}
	return item.String()
}

func (m *Module) checkRef(item Ref) error {
	if !m.space(item.Kind).has(item.ID) {
		return fmt.Errorf("unknown %v", item)
	}
	return nil
}

// checkItem checks everything about an item but a function's body.
func (m *Module) checkItem(item Ref) error {
	if from := m.importOf(item); from != nil {
		if err := cmp.Or(checkName(from.Module), checkName(from.Name)); err != nil {
			return err
		}
	}
	switch item.Kind {
	case KindType:
		t := m.Types.At(TypeID(item.ID))
		return cmp.Or(checkValTypes(t.Params, "parameters"), checkValTypes(t.Results, "results"))
	case KindFunc:
		f := m.Funcs.At(FuncID(item.ID))
		if f.Import != nil && len(f.Code) > 0 {
			return errors.New("an imported function has code")
		}
		return m.checkRef(f.Type.Ref())
	case KindTable:
		t := m.Tables.At(TableID(item.ID))
		return cmp.Or(checkRefType(t.Type), t.Limits.check())
	case KindMemory:
		return m.checkMemory(MemoryID(item.ID))
	case KindGlobal:
		g := m.Globals.At(GlobalID(item.ID))
		if g.Import != nil {
			return checkValType(g.Type)
		}
		return m.checkConst(g.Init, g.Type)
	case KindElem:
		return m.checkElem(m.Elems.At(ElemID(item.ID)))
	}
	return m.checkData(m.Datas.At(DataID(item.ID)))
}

func checkValType(t ValType) error {
	if !t.valid() {
		return unknownType(byte(t))
	}
	return nil
}

func checkRefType(t ValType) error {
	if !t.IsRef() {
		return fmt.Errorf("malformed reference type %v", t)
	}
	return nil
}

func checkValTypes(types []ValType, what string) (err error) {
	if len(types) > MaxParams {
		return fmt.Errorf("%d %s exceed the limit of %d", len(types), what, MaxParams)
	}
	for _, t := range types {
		err = cmp.Or(err, checkValType(t))
	}
	return err
}

func checkSame(want, got ValType) error {
	if want != got {
		return fmt.Errorf("type mismatch: expected %v, found %v", want, got)
	}
	return nil
}

func (l Limits) check() error {
	if l.HasMax && l.Min > l.Max {
		return fmt.Errorf("the minimum size %d is greater than the maximum %d", l.Min, l.Max)
	}
	if l.Min > math.MaxUint32 || l.HasMax && l.Max > math.MaxUint32 {
		return errors.New("a size must fit in 32 bits")
	}
	return nil
}

func (m *Module) checkMemory(id MemoryID) error {
	const maxPages = 1 << 32 / PageSize
	first, memory := m.Memory()
	switch {
	case id != first:
		return proposalMultiMemory.neededBy("a second memory")
	case memory.Min > maxPages || memory.HasMax && memory.Max > maxPages:
		return fmt.Errorf("memory size must be at most %d pages (4 GiB)", maxPages)
	case memory.Shared && !memory.HasMax:
		return errors.New("a shared memory must have a maximum size")
	}
	return memory.Limits.check()
}

func (m *Module) constType(expr ConstExpr) (ValType, error) {
	switch expr.Op {
	case OpI32Const, OpI64Const, OpF32Const, OpF64Const:
		return expr.Op.info().result, nil
	case OpV128Const:
		if expr.Instr != Plain(OpV128Const) {
			return NoType, errors.New("a body's v128.const is no constant expression: use VectorConst")
		}
		return V128, nil
	case OpRefNull:
		return expr.ValType(), checkRefType(expr.ValType())
	case OpRefFunc:
		return FuncRef, m.checkRef(expr.Func().Ref())
	case OpGlobalGet:
		g := m.Globals.At(expr.Global())
		switch {
		case g == nil:
			return NoType, m.checkRef(expr.Global().Ref())
		case g.Mutable:
			return NoType, fmt.Errorf("constant expression required: global %d is mutable", expr.Global())
		case g.Import == nil:
			return NoType, proposalGC.neededBy("a constant that reads a global that is not imported")
		}
		return g.Type, nil
	}
	return NoType, fmt.Errorf("constant expression required, found %v", expr.Op)
}

func (m *Module) checkConst(expr ConstExpr, want ValType) error {
	got, err := m.constType(expr)
	return cmp.Or(err, checkSame(want, got))
}

func (m *Module) checkElem(elem *Elem) error {
	err := checkRefType(elem.Type)
	for _, item := range elem.Items {
		err = cmp.Or(err, m.checkConst(item, elem.Type))
	}
	switch {
	case err != nil, elem.Mode == Passive, elem.Mode == Declarative:
		return err
	case elem.Mode != Active:
		return fmt.Errorf("an element segment cannot have mode %d", elem.Mode)
	}
	if err := m.checkRef(elem.Table.Ref()); err != nil {
		return err
	}
	return cmp.Or(checkSame(m.Tables.At(elem.Table).Type, elem.Type), m.checkConst(elem.Offset, I32))
}

func (m *Module) checkData(data *Data) error {
	switch data.Mode {
	case Active:
		return cmp.Or(m.checkRef(data.Memory.Ref()), m.checkConst(data.Offset, I32))
	case Passive:
		return nil
	}
	return errors.New("a data segment must be active or passive")
}

// checkExport checks an export, and adds its name to those taken.
func (m *Module) checkExport(export Export, taken map[string]bool) error {
	switch {
	case taken[export.Name]:
		return fmt.Errorf("duplicate export name %.100q", export.Name)
	case export.Item.Kind > KindGlobal:
		return fmt.Errorf("%v cannot be exported", export.Item)
	}
	taken[export.Name] = true
	return cmp.Or(checkName(export.Name), m.checkRef(export.Item))
}

func (m *Module) checkStart() error {
	if m.Start == nil {
		return nil
	}
	if err := m.checkRef(m.Start.Ref()); err != nil {
		return err
	}
	if !m.Signature(*m.Start).Matches(nil, nil) {
		return errors.New("the start function must take and return nothing")
	}
	return nil
}

// declaredFuncs tells, by ID, which functions a ref.func in a body may name in
// the binary format: those that an export, a global or an element segment does.
func (m *Module) declaredFuncs() []bool {
	declared := make([]bool, m.Funcs.IDLimit())
	declare := func(kind Kind, id *uint32) {
		if kind == KindFunc {
			declared[*id] = true
		}
	}
	for _, export := range m.Exports {
		declare(export.Item.Kind, &export.Item.ID)
	}
	for item := range m.items(KindGlobal, KindElem) {
		m.walkItem(item, declare)
	}
	return declared
}
