package target

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
)

// A LibID names what a library function does. It is the C name, such as "strlen", except that
// "sqrt" also stands for sqrtf and sqrtl, and "new", "new[]", "delete" and "delete[]" for all forms
// of those operators. library.txt lists them.
type LibID string

// A LibFunc describes a function of the C or C++ library. It must not be changed.
type LibFunc struct {
	Name   string
	ID     LibID
	Memory ir.MemoryEffects

	// Alloc says whether the function allocates, or frees or reallocates its first argument. It is 0
	// for strdup, whose result is of a Family all the same. A program may replace the C++ operators, so
	// only a call marked builtin may be removed or have its effects assumed.
	Alloc      ir.AllocKind
	Family     string // memory is freed by the family that allocated it
	SizeParams [2]int // their product is the size allocated; -1 where there is none
	AlignParam int    // or -1

	params    []libParam // the result first
	variadic  bool
	real      string // the C type that "real" stands for
	attrs     []ir.Attr
	platforms []string
}

type libParam struct {
	ctype string
	attrs []ir.Attr
}

// Attrs returns the attributes that hold of the function's declaration, which tell what it reads,
// writes and captures.
func (fn *LibFunc) Attrs(m *ir.Module) *ir.AttrList {
	attrs := slices.Clone(fn.attrs)
	if slices.Contains(attrs, ir.AttrWillReturn.Attr()) {
		attrs = append(attrs, ir.AttrMustProgress.Attr())
	}
	if fn.Memory != ir.AnyMemory {
		attrs = append(attrs, fn.Memory.Attr())
	}
	if fn.Family == "malloc" {
		attrs = append(attrs, ir.StringAttr("alloc-family", fn.Family))
		if fn.Alloc != 0 {
			attrs = append(attrs, ir.AttrAllocKind.Of(uint64(fn.Alloc)))
		}
		if fn.SizeParams[0] >= 0 {
			attrs = append(attrs, ir.AllocSizeAttr(fn.SizeParams[0], fn.SizeParams[1]))
		}
	}
	sets := make([]*ir.AttrSet, len(fn.params))
	for i, p := range fn.params {
		sets[i] = m.AttrSet(p.attrs...)
	}
	return m.AttrList(m.AttrSet(attrs...), sets[0], sets[1:]...)
}

// A Library is the functions that one module's target has. It is safe for concurrent use.
type Library struct {
	module    *ir.Module
	triple    Triple
	machine   Machine
	platforms []string // nil where there is no library
}

// LibraryOf returns the library of m's target.
func LibraryOf(m *ir.Module) *Library {
	t := Parse(m.Triple)
	return &Library{module: m, triple: t, machine: t.Machine(), platforms: t.platforms()}
}

// platforms returns the words of library.txt that describe t.
func (t Triple) platforms() []string {
	if t.IsGPU() || t.OS == PlayStation {
		return nil
	}
	major, minor := t.osVersion()
	since109 := t.OS == MacOS && (major > 10 || major == 10 && minor >= 9) || t.OS == Darwin && major >= 13 ||
		t.OS == IOS && major >= 7 || t.OS == OtherApple
	return strings.Fields(either(t.OS == Windows && t.Env != Cygnus, "windows", "unix") +
		when(t.OS == Windows && t.isGNU(), " mingw") + when(t.OS == FreeBSD, " freebsd") +
		when(t.OS == Linux, " linux"+when(t.isGNU(), " glibc")+when(t.isMusl(), " musl")) +
		when(t.IsApple(), " apple") + when(since109, " apple109"))
}

// Int returns the type of C's int.
func (l *Library) Int() *ir.Type { return l.module.Int(l.machine.IntBits) }

// Size returns the type of C's size_t.
func (l *Library) Size() *ir.Type { return l.module.Int(l.module.Layout().IndexWidth(0)) }

// named returns the function of that name, if the target has it.
func (l *Library) named(name string) *LibFunc {
	if l.platforms == nil {
		return nil
	}
	fn := libraryTable()[name]
	if fn == nil {
		return nil
	}
	// Microsoft's headers define these forms inline, in terms of the one for double.
	inline := fn.real == "ldouble" || fn.real == "float" && (l.triple.Arch == X86 || fn.ID == "fabs" || fn.ID == "frexp")
	if l.triple.IsMSVC() && inline || l.triple.OS == Windows && name == "ldexpf" {
		return nil
	}
	if len(fn.platforms) > 0 && !slices.ContainsFunc(fn.platforms, func(p string) bool { return slices.Contains(l.platforms, p) }) {
		return nil
	}
	return fn
}

// Lookup returns the library function that f is by its name and type, or nil. It costs a map lookup.
func (l *Library) Lookup(f *ir.Function) *LibFunc {
	if fn := l.named(f.Name()); fn != nil && !f.Linkage.IsLocal() && l.fits(fn, f.Signature()) {
		return fn
	}
	return nil
}

// Called returns the library function that v calls, or nil if v is anything else or nobuiltin,
// "no-builtins" or "no-builtin-NAME" forbids taking it for one.
func (l *Library) Called(v *ir.Value) *LibFunc {
	call, ok := v.AsCall()
	if !ok {
		return nil
	}
	callee := call.Target()
	if callee == nil || callee.IsIntrinsic() || call.IsNoBuiltin() {
		return nil
	}
	if fn := l.Lookup(callee); fn != nil && !forbids(v.Function(), fn.Name) {
		return fn
	}
	return nil
}

func forbids(f *ir.Function, name string) bool {
	if f == nil {
		return false
	}
	for _, a := range f.Attrs().Func().All() {
		if rest, ok := strings.CutPrefix(a.Key(), "no-builtin"); ok && (rest == "s" || rest == "-"+name) {
			return true
		}
	}
	return false
}

// Has reports whether new calls of the library function with that name may be put in caller: the
// target has it, caller allows it, and the module does not use the name for something else.
func (l *Library) Has(caller *ir.Function, name string) bool {
	if l.named(name) == nil || forbids(caller, name) {
		return false
	}
	f := l.module.Function(name)
	return l.module.Lookup(name) == nil || f != nil && l.Lookup(f) != nil
}

// Declare returns the library function with that name and signature for caller to call, or nil if
// [Library.Has] says no or the signature is wrong. It may be used in a frozen module.
func (l *Library) Declare(caller *ir.Function, name string, signature *ir.Type) *ir.Function {
	fn := l.named(name)
	if !l.Has(caller, name) || !l.fits(fn, signature) {
		return nil
	}
	attrs := fn.Attrs(l.module)
	extendsResult := l.triple.is(PPC64, PPC64LE, SPARC64, SystemZ, LoongArch32, LoongArch64, RISCV64)
	extendsParams := extendsResult || l.triple.is(MIPS, MIPSLE, MIPS64, MIPS64LE)
	for i, p := range fn.params {
		if p.ctype == "int" && (extendsResult || extendsParams && i > 0) {
			attrs = attrs.With(l.module, ir.OnResult+ir.AttrPlace(i), ir.AttrSignExt.Attr())
		}
	}
	return l.module.Declare(name, signature, attrs)
}

// fits reports whether a signature agrees with fn's prototype.
func (l *Library) fits(fn *LibFunc, signature *ir.Type) bool {
	params := signature.Params()
	if len(params) != len(fn.params)-1 || signature.IsVariadic() != fn.variadic {
		return false
	}
	var real *ir.Type
	for i, p := range fn.params {
		t, ctype := signature.Result(), p.ctype
		if i > 0 {
			t = params[i-1]
		}
		if ctype == "real" {
			if real != nil && t != real {
				return false
			}
			real, ctype = t, fn.real
		}
		if !l.isCType(t, ctype) {
			return false
		}
	}
	return true
}

func (l *Library) isCType(t *ir.Type, ctype string) bool {
	width := 0
	switch ctype {
	case "void":
		return t.IsVoid()
	case "ptr":
		return t.IsPointer()
	case "float":
		return t == l.module.Float(apfloat.Single)
	case "double":
		return t == l.module.Float(apfloat.Double)
	case "ldouble":
		return t.IsFloat() && t.Width() >= 64
	case "anyint":
		return t.IsInt()
	case "size":
		return t == l.Size()
	case "long": // modules without a triple have either width
		return t.IsInt() && t.Width() >= l.machine.IntBits && t.Width() <= 64
	case "int":
		width = l.machine.IntBits
	case "i16":
		width = 16
	case "i32":
		width = 32
	case "llong", "i64":
		width = 64
	}
	return t.IsInt() && t.Width() == width
}
