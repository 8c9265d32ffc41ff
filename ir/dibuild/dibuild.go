// Package dibuild makes the debug info that lets a debugger step through a source language by line
// and show its variables. Lines and columns count from 1, and 0 is none.
//
// There is nothing to finish: what is made is valid at once. Several goroutines may use one [Unit],
// each for its own functions.
package dibuild

import (
	"cmp"
	"math"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/di"
)

// Options describe a source file.
type Options struct {
	File      string
	Directory string // where File is, if that is relative
	Producer  string // the compiler
	// Language is one of [di.Languages], and tells a debugger which syntax to use. The default is C.
	Language  uint64
	Optimized bool
}

// A Unit is the debug info of one source file.
type Unit struct {
	module     *ir.Module
	node, file *ir.Metadata
	optimized  bool
}

const (
	languageC99  = 0xc
	dwarfVersion = 5
)

// NewUnit adds a compile unit to m, with the module flags that debug info needs.
func NewUnit(m *ir.Module, options Options) *Unit {
	u := &Unit{module: m, optimized: options.Optimized}
	u.file = u.uniqued(di.File, refs{di.FieldFilename: u.text(options.File), di.FieldDirectory: u.text(options.Directory)}, nil)
	u.node = u.distinct(di.CompileUnit, refs{di.FieldFile: u.file, di.FieldProducer: u.text(options.Producer)}, numbers{
		di.FieldLanguage: cmp.Or(options.Language, languageC99), di.FieldEmissionKind: di.FullDebug,
		di.FieldIsOptimized: when(options.Optimized, 1),
	})
	m.AddNamedNodes("llvm.dbg.cu", u.node)

	const warnIfDifferent, takeLargest = 2, 7 // what a linker does with two values of a flag
	u.requireFlag(takeLargest, "Dwarf Version", dwarfVersion)
	u.requireFlag(warnIfDifferent, "Debug Info Version", debuginfo.CurrentVersion)
	return u
}

func (u *Unit) requireFlag(behavior int64, key string, value int64) {
	if m := u.module; m.ModuleFlag(key) == nil {
		number := func(x int64) *ir.Metadata { return ir.MDConst(ir.ConstInt(m.Int(32), x)) }
		m.AddNamedNodes("llvm.module.flags", m.MDTuple(number(behavior), m.MDString(key), number(value)))
	}
}

// A Global describes a global variable.
type Global struct {
	Variable *ir.Global
	Name     string
	Line     int
	Type     Type
}

// AddGlobals describes global variables. Each call copies the unit's list, so it takes them in a
// batch, and no other goroutine may be using the unit.
func (u *Unit) AddGlobals(globals ...Global) {
	m, list := u.module, slices.Clone(u.node.Ref(di.FieldGlobals).Operands())
	for _, g := range globals {
		variable := u.distinct(di.GlobalVariable, refs{
			di.FieldName: u.text(g.Name), di.FieldLinkageName: u.linkageName(g.Variable, g.Name),
			di.FieldScope: u.node, di.FieldFile: u.file, di.FieldType: g.Type.node,
		}, numbers{di.FieldLine: lineNumber(g.Line), di.FieldIsLocal: when(g.Variable.Linkage.IsLocal(), 1)})
		located := u.uniqued(di.GlobalVariableExpression, refs{di.FieldVar: variable, di.FieldExpr: debuginfo.Expr{}.Node(m)}, nil)
		g.Variable.AddMetadata(ir.MDDbg, located)
		list = append(list, located)
	}
	setRef(u.node, di.FieldGlobals, m.MDTuple(list...))
}

// Function describes the definition f, which the source calls name, and returns its outermost scope.
// From then on, each call in f of a function with debug info needs a location.
func (u *Unit) Function(f *ir.Function, name string, line int, result Type, params ...Type) Scope {
	types := []*ir.Metadata{result.node}
	for _, param := range params {
		types = append(types, param.node)
	}
	subprogram := u.distinct(di.Subprogram, refs{
		di.FieldName: u.text(name), di.FieldLinkageName: u.linkageName(&f.Global, name),
		di.FieldScope: u.file, di.FieldFile: u.file, di.FieldUnit: u.node,
		di.FieldType: u.uniqued(di.SubroutineType, refs{di.FieldTypes: u.module.MDTuple(types...)}, nil),
	}, numbers{
		di.FieldLine: lineNumber(line), di.FieldScopeLine: lineNumber(line), di.FieldFlags: di.FlagPrototyped,
		di.FieldSPFlags: di.SPFlagDefinition | when(u.optimized, di.SPFlagOptimized) | when(f.Linkage.IsLocal(), di.SPFlagLocalToUnit),
	})
	f.Value().SetMetadata(ir.MDDbg, subprogram)
	return Scope{u, subprogram}
}

func (u *Unit) linkageName(g *ir.Global, sourceName string) *ir.Metadata {
	if g.Name() == sourceName {
		return nil
	}
	return u.text(g.Name())
}

// A Scope is a function, or a block of the source inside one.
type Scope struct {
	unit *Unit
	node *ir.Metadata
}

// Block returns a new scope inside s.
func (s Scope) Block(line, column int) Scope {
	return Scope{s.unit, s.unit.distinct(di.LexicalBlock, refs{di.FieldScope: s.node, di.FieldFile: s.unit.file},
		numbers{di.FieldLine: lineNumber(line), di.FieldColumn: columnNumber(column)})}
}

// At returns a location in s, for [ir.Builder.Loc].
func (s Scope) At(line, column int) *ir.Metadata {
	return s.unit.module.MDLocation(lineNumber(line), columnNumber(column), s.node, nil)
}

// A Variable is a local variable or parameter of the source.
type Variable struct{ node, loc *ir.Metadata }

// Local describes a variable of s.
func (s Scope) Local(name string, line int, t Type) Variable { return s.variable(0, name, line, t) }

// Param describes parameter i, counted from 0, of the function whose outermost scope s is.
func (s Scope) Param(i int, name string, line int, t Type) Variable {
	return s.variable(uint64(i)+1, name, line, t)
}

func (s Scope) variable(arg uint64, name string, line int, t Type) Variable {
	u := s.unit
	// It is distinct, so that two of one name on one line stay two.
	return Variable{u.distinct(di.LocalVariable,
		refs{di.FieldName: u.text(name), di.FieldScope: s.node, di.FieldFile: u.file, di.FieldType: t.node},
		numbers{di.FieldLine: lineNumber(line), di.FieldArg: arg}), s.At(line, 0)}
}

// Declare says that v is at an address for all its life. Passes follow it from there into registers.
func (v Variable) Declare(b *ir.Builder, address *ir.Value) { v.record(b, ir.RecordDeclare, address) }

// Assign says that v has a value from b's place on.
func (v Variable) Assign(b *ir.Builder, value *ir.Value) { v.record(b, ir.RecordValue, value) }

func (v Variable) record(b *ir.Builder, kind ir.RecordKind, value *ir.Value) {
	b.InsertRecord(ir.NewRecord(kind, value, v.node, debuginfo.Expr{}.Node(b.Module()), v.loc))
}

// A line or column that its field cannot hold is unknown.

func lineNumber(line int) uint64     { return when(uint64(line) <= math.MaxUint32, uint64(line)) }
func columnNumber(column int) uint64 { return when(uint64(column) <= math.MaxUint16, uint64(column)) }

func when(condition bool, x uint64) uint64 {
	if condition {
		return x
	}
	return 0
}
