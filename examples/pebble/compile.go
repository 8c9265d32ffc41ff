package main

import (
	"os"
	"slices"

	"github.com/ir-opt/iropt/frontend"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/dibuild"
)

// A compiler holds what the whole file declares. Once bodies are being built, it is only read.
type compiler struct {
	module       *ir.Module
	unit         *dibuild.Unit
	printf, exit *ir.Function

	types                                map[string]*typ
	intType, floatType, boolType, noType *typ
	functions                            map[string]*function
}

type function struct {
	funcDecl
	paramTypes []*typ
	resultType *typ
	compiled   *ir.Function
}

// compile checks a program and turns it into IR.
func compile(tree program, o options) (m *ir.Module, err error) {
	defer catch(&err)
	if m, err = frontend.NewModule(tree.Filename, frontend.HostTriple()); err != nil {
		return nil, err
	}
	directory, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	c := &compiler{module: m, types: map[string]*typ{}, functions: map[string]*function{}}
	c.unit = dibuild.NewUnit(m, dibuild.Options{File: tree.Filename, Directory: directory, Producer: "pebble", Optimized: o.optimize})
	c.printf = m.AddFunction("printf", ir.VariadicFuncOf(m.Int(32), m.Ptr()))
	c.exit = m.AddFunction("exit", ir.FuncOf(m.Void(), m.Int(32)))
	c.exit.AddAttrs(ir.OnFunc, ir.AttrNoReturn.Attr(), ir.AttrCold.Attr())

	c.declareBasicTypes()
	for _, decl := range tree.structs {
		c.declareStruct(decl)
	}
	var definitions []*ir.Function
	for _, decl := range tree.functions {
		definitions = append(definitions, c.declareFunction(decl))
	}
	if c.functions["main"] == nil {
		tree.fail("there is no function main")
	}
	err = frontend.DefineAll(definitions, frontend.Options{}, func(i int, b *frontend.Body) (err error) {
		defer catch(&err)
		b.KeepInMemory = o.debug && !o.optimize
		(&generator{compiler: c, Body: b, source: c.functions[tree.functions[i].name]}).define()
		return nil
	})
	if !o.debug {
		debuginfo.Strip(m) // which is simpler than asking everywhere
	}
	return m, err
}

// loweredTo are the C functions that llc may call for an intrinsic, so no symbol may have their names.
var loweredTo = []string{"memcpy", "memmove", "memset"}

func (c *compiler) declareFunction(decl funcDecl) *ir.Function {
	if c.functions[decl.name] != nil || slices.Contains(builtins, decl.name) {
		decl.fail("there is a function %s already", decl.name)
	}
	f := &function{funcDecl: decl, resultType: c.resolve(decl.result)}
	if f.resultType.isAggregate() {
		decl.result.at().fail("a function cannot return %s; fill in a parameter instead", f.resultType.name)
	}
	var params []*ir.Type
	for _, param := range decl.params {
		t := c.resolve(param.typ)
		passed, _ := c.passed(t)
		f.paramTypes, params = append(f.paramTypes, t), append(params, passed)
	}

	symbol, result, linkage := decl.name, f.resultType.stored, ir.Internal
	if slices.Contains(loweredTo, symbol) {
		symbol += ".pebble"
	} else if symbol == "main" {
		if params != nil || decl.result != nil {
			decl.fail("main takes and returns nothing")
		}
		result, linkage = c.module.Int(32), ir.External
	}
	f.compiled = c.module.AddFunction(symbol, ir.FuncOf(result, params...))
	f.compiled.Linkage = linkage
	f.compiled.AddAttrs(ir.OnFunc, ir.AttrNoUnwind.Attr(), ir.StringAttr("frame-pointer", "all"))
	c.functions[decl.name] = f
	return f.compiled
}
