package compat

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

const (
	checkout   = "../.."
	modulePath = "github.com/ir-opt/iropt"
)

// numbered are the types whose constants have the numbers that LLVM or WebAssembly gives them. Of
// any other integer type, only which constants are zero is promised.
var numbered = []string{"ir.CallConv", "ir.FPClass", "ir.MDKind", "ir.Predicate", "wasm.Kind", "wasm.ValType"}

// isTunable reports whether a constant's value may change: it is a default, a limit or prose.
func isTunable(name string) bool {
	return strings.HasPrefix(name, "Default") || strings.HasPrefix(name, "Max") || name == "DumpLegend"
}

func TestAPI(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: checkout}, publicPackages(t)...)
	must(t, err)
	var facts []string
	for _, p := range loaded {
		if p.Errors != nil {
			t.Fatal(p.Errors)
		}
		if p.Name == "main" {
			continue
		}
		api := describe(p.Types)
		facts = append(facts, api.facts...)
		for _, leak := range api.leaks {
			t.Errorf("%s exposes %s, which other modules cannot name", p.PkgPath, leak)
		}
	}
	checkRecord(t, "api.txt", facts)
}

// publicPackages finds the directories itself, so that go test's cache knows to look at them.
func publicPackages(t *testing.T) (dirs []string) {
	must(t, fs.WalkDir(os.DirFS(checkout), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"internal", "testdata", "examples", "tools", ".git"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go"):
			dirs = append(dirs, "./"+path.Dir(name))
		}
		return nil
	}))
	return without(dirs, nil)
}

// A description is what a package promises, in lines of which a compatible change only adds some.
type description struct {
	pkg          *types.Package
	facts, leaks []string
}

func describe(pkg *types.Package) *description {
	d := &description{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) || pkg.Path() == modulePath+"/ir" && name == "Internals" {
			continue
		}
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			d.add("const %s %s%s", name, d.spell(object.Type()), promisedValue(object))
		case *types.Var:
			d.add("var %s %s", name, d.spell(object.Type()))
		case *types.Func:
			d.add("func %s%s", name, d.signature(object.Signature()))
		case *types.TypeName:
			if named, ok := object.Type().(*types.Named); ok && !object.IsAlias() {
				d.addType(named)
			} else {
				d.add("type %s = %s", name, d.spell(object.Type()))
			}
		}
	}
	return d
}

func (d *description) add(format string, args ...any) {
	d.facts = append(d.facts, shortPath(d.pkg)+": "+fmt.Sprintf(format, args...))
}

func shortPath(pkg *types.Package) string {
	if pkg.Path() == modulePath {
		return pkg.Name()
	}
	return strings.TrimPrefix(pkg.Path(), modulePath+"/")
}

func promisedValue(c *types.Const) string {
	_, isEnum := c.Type().(*types.Named)
	switch {
	case slices.Contains(numbered, types.TypeString(c.Type(), shortPath)) && !isTunable(c.Name()):
	case isEnum && c.Val().Kind() == constant.Int:
		if constant.Sign(c.Val()) != 0 {
			return ""
		}
	case isTunable(c.Name()):
		return ""
	}
	return " = " + c.Val().ExactString()
}

func (d *description) addType(t *types.Named) {
	name := t.Obj().Name()
	declared := name + d.typeParams(t.TypeParams())
	switch under := t.Underlying().(type) {
	case *types.Struct:
		d.add("type %s struct", declared)
		for field := range under.Fields() {
			switch {
			case field.Embedded() && field.Exported():
				d.add("type %s struct, embeds %s", name, d.spell(field.Type()))
			case field.Embedded():
				d.checkPromoted(field.Type())
			case field.Exported():
				d.add("type %s struct, %s %s", name, field.Name(), d.spell(field.Type()))
			}
		}
	case *types.Interface:
		d.addInterface(declared, under)
	case *types.Array:
		d.add("type %s [...]%s", declared, d.spell(under.Elem()))
	case *types.Basic:
		kind := under.Name()
		if under.Info()&types.IsInteger != 0 {
			kind = strings.TrimRight(kind, "0123456789") + " of any width"
		}
		d.add("type %s %s", declared, kind)
	default:
		d.add("type %s %s", declared, d.spell(under))
	}
	for method := range t.Methods() {
		if method.Exported() {
			d.add("method (%s) %s%s", d.spell(method.Signature().Recv().Type()), method.Name(), d.signature(method.Signature()))
		}
	}
}

// checkPromoted finds the methods that an unexported embedded type would publish without a record.
func (d *description) checkPromoted(embedded types.Type) {
	for _, selection := range typeutil.IntuitiveMethodSet(embedded, nil) {
		if method := selection.Obj(); method.Exported() {
			d.leaks = append(d.leaks, method.String())
		}
	}
}

// addInterface puts all methods on one line if others can implement t, so that a new one is a break.
func (d *description) addInterface(declared string, t *types.Interface) {
	var methods []string
	for method := range t.Methods() {
		if method.Exported() {
			methods = append(methods, method.Name()+d.signature(method.Signature()))
		}
	}
	if len(methods) == t.NumMethods() {
		d.add("type %s interface { %s }", declared, strings.Join(methods, "; "))
		return
	}
	for _, method := range methods {
		d.add("type %s sealed interface, %s", declared, method)
	}
}

// spell is [types.TypeString] without aliases and the names of parameters, which callers do not depend on.
func (d *description) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return "*" + d.spell(t.Elem())
	case *types.Slice:
		return "[]" + d.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.spell(t.Elem()))
	case *types.Map:
		return "map[" + d.spell(t.Key()) + "]" + d.spell(t.Elem())
	case *types.Signature:
		return "func" + d.signature(t)
	case *types.Named:
		return d.spellNamed(t)
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}

func (d *description) spellNamed(t *types.Named) string {
	name, pkg := t.Obj().Name(), t.Obj().Pkg()
	if pkg != nil && (!t.Obj().Exported() || slices.Contains(strings.Split(pkg.Path(), "/"), "internal")) {
		d.leaks = append(d.leaks, t.String())
	}
	if pkg != nil && pkg.Path() != d.pkg.Path() {
		name = pkg.Name() + "." + name
	}
	var args []string
	for arg := range t.TypeArgs().Types() {
		args = append(args, d.spell(arg))
	}
	return name + bracketed(args)
}

func (d *description) signature(s *types.Signature) string {
	params, results := d.tuple(s.Params()), d.tuple(s.Results())
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	text := d.typeParams(s.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

func (d *description) tuple(t *types.Tuple) (spelt []string) {
	for v := range t.Variables() {
		spelt = append(spelt, d.spell(v.Type()))
	}
	return spelt
}

func (d *description) typeParams(list *types.TypeParamList) string {
	var params []string
	for param := range list.TypeParams() {
		params = append(params, param.Obj().Name()+" "+types.TypeString(param.Constraint(), (*types.Package).Name))
	}
	return bracketed(params)
}

func bracketed(items []string) string {
	if items == nil {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}
