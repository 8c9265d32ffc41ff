package membytes_test

import (
	"fmt"
	"testing"

	"github.com/ir-opt/iropt/passes/internal/randtest"
)

// TestOverlappingAccesses validates the memory passes on functions whose loads, stores and copies
// keep meeting in a few small objects, in branches and loops and by different names.
func TestOverlappingAccesses(t *testing.T) {
	randtest.Validate(t, map[string]string{
		"split":   "sroa,early-cse<memssa>,sroa,gvn,dse",
		"copies":  "mem2reg,memcpyopt,dse,gvn,memcpyopt",
		"forward": "mem2reg,early-cse,gvn,jump-threading,dse",
	}, shuffle)
}

const (
	objectBytes = 8
	prologue    = `
@g = global [8 x i8] zeroinitializer, align 8
@h = global [8 x i8] zeroinitializer, align 8
@kept = global ptr null
declare void @see(i64)
define ptr @global(i1 %c) memory(none) nounwind willreturn optnone noinline {
  %p = select i1 %c, ptr @g, ptr @h
  ret ptr %p
}
define void @fill(ptr writeonly captures(none) %p, i64 %x) memory(argmem: write) nounwind willreturn optnone noinline {
  store i64 %x, ptr %p, align 1
  ret void
}
define i64 @read(ptr readonly captures(none) %p) memory(argmem: read) nounwind willreturn optnone noinline {
  %x = load i64, ptr %p, align 1
  ret i64 %x
}
define void @touch() nounwind optnone noinline {
  %p = load ptr, ptr @kept
  %x = load i32, ptr %p, align 1
  %y = add i32 %x, 16843009
  store i32 %y, ptr %p, align 1
  ret void
}
define void @f(i64 noundef %x, i1 noundef %c, i1 noundef %d) {
  %a = alloca [8 x i8], align 8
  %b = alloca [8 x i8], align 8
  %e = alloca { i32, i16, i16 }, align 8
  %pointer = alloca ptr
  %index = alloca i64
  %q = call ptr @global(i1 %d)
  call void @fill(ptr @g, i64 1234605616436508552)
  call void @fill(ptr @h, i64 %x)
  store ptr @g, ptr @kept
  store ptr %q, ptr %pointer
  store i64 0, ptr %index
`
)

var objects = []string{"%a", "%b", "%e", "@g", "@h"}

// A shuffler writes one function of structured control flow. All its accesses are defined.
type shuffler struct {
	*randtest.Writer
	labels int
}

func shuffle(w *randtest.Writer) {
	g := shuffler{Writer: w}
	g.Line(`target datalayout = "%s-n8:16:32:64"`+"\n"+`target triple = "x86_64-unknown-linux-gnu"`, g.Pick("e", "e", "E"))
	g.WriteString(prologue)
	for _, slot := range objects[:3] {
		g.Line("call void @llvm.lifetime.start.p0(ptr %s)", slot)
		g.initialize(slot)
	}
	g.statements(3+g.IntN(10), 2)
	g.Line("call void @see(i64 %s)", g.Value("load i64, ptr %s, align 1", g.object()))
	g.Line("store ptr null, ptr @kept\nret void\n}")
}

func (g *shuffler) initialize(slot string) {
	switch g.IntN(4) {
	case 0:
		g.Line("call void @fill(ptr %s, i64 %%x)", slot)
	case 1:
		g.Line("call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %%q, i64 8, i1 false)", slot)
	case 2:
		g.Line("call void @llvm.memset.p0.i64(ptr %s, i8 %d, i64 8, i1 false)", slot, g.IntN(2))
	default:
		g.Line("store i64 %%x, ptr %s", slot)
	}
}

func (g *shuffler) object() string {
	switch g.IntN(12) {
	case 0:
		return "%q"
	case 1:
		return g.Value("load ptr, ptr %%pointer")
	case 2:
		return g.Value("select i1 %s, ptr %s, ptr %s", g.Pick("%c", "%d"), g.Pick(objects...), g.Pick(objects...))
	case 3, 4, 5:
		return "%a"
	}
	return g.Pick(objects...)
}

// address returns a pointer to size bytes of an object.
func (g *shuffler) address(object string, size int) string {
	room := objectBytes - size
	switch {
	case room == 0 || g.IntN(3) == 0:
		return object
	case room >= 4 && g.IntN(4) == 0:
		index := g.Value("and i64 %s, 1", g.Value("add i64 %s, %d", g.Value("load i64, ptr %%index"), g.IntN(2)))
		return g.Value("getelementptr inbounds %s, ptr %s, i64 %s", g.Pick("i16", "i32"), object, index)
	}
	return g.Value("getelementptr inbounds i8, ptr %s, i64 %d", object, g.IntN(room+1)&^g.IntN(4))
}

// load returns the type and the name of a value that it loads, and its size.
func (g *shuffler) load() (t, name string, size int) {
	size = 1 << g.IntN(4)
	t = fmt.Sprintf(g.Pick("i%[1]d", "i%[1]d", "i%[1]d", "<%[2]d x i8>"), 8*size, size)
	return t, g.Value("load %s, ptr %s, align 1", t, g.address(g.object(), size)), size
}

func (g *shuffler) statements(n, depth int) {
	for range n {
		if depth > 0 && g.IntN(5) == 0 {
			g.control(depth - 1)
		} else {
			g.statement()
		}
	}
}

func (g *shuffler) statement() {
	size := 1 << g.IntN(4)
	switch g.IntN(16) {
	case 0, 1, 2:
		g.Line("store i%d %s, ptr %s, align 1", 8*size, g.Pick("0", "0", "1", "-2"), g.address(g.object(), size))
	case 3, 4:
		t, value, size := g.load()
		g.Line("store %s %s, ptr %s, align 1", t, value, g.address(g.object(), size))
	case 5, 6, 7:
		t, value, size := g.load()
		if value = g.Value("bitcast %s %s to i%d", t, value, 8*size); size < 8 {
			value = g.Value("zext i%d %s to i64", 8*size, value)
		}
		g.Line("call void @see(i64 %s)", value)
	case 8, 9:
		pair, size := g.Perm(len(objects)), min(objectBytes, 1+g.IntN(16))
		g.Line("call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %s, i64 %d, i1 false)",
			g.address(objects[pair[0]], size), g.address(objects[pair[1]], size), size)
	case 10:
		g.Line("call void @llvm.memmove.p0.p0.i64(ptr %s, ptr %s, i64 %d, i1 false)", g.address(g.object(), size), g.address(g.object(), size), size)
	case 11:
		g.Line("call void @llvm.memset.p0.i64(ptr %s, i8 %d, i64 %d, i1 false)", g.address(g.object(), size), g.IntN(2), size)
	case 12:
		g.Line("store ptr %s, ptr %s", g.object(), g.Pick("%pointer", "%pointer", "@kept"))
	case 13:
		g.Line("call void @touch()")
	case 14:
		g.Line("call void @fill(ptr %s, i64 %s)", g.object(), g.Value("call i64 @read(ptr %s)", g.object()))
	default:
		slot := g.Pick(objects[:3]...)
		g.Line("call void @llvm.lifetime.end.p0(ptr %[1]s)\ncall void @llvm.lifetime.start.p0(ptr %[1]s)", slot)
		g.initialize(slot)
	}
}

// control writes a conditional, or a loop that runs twice.
func (g *shuffler) control(depth int) {
	g.labels++
	label := g.labels
	if g.IntN(2) == 0 {
		g.Line("br i1 %s, label %%then%[2]d, label %%%[3]s%[2]d\nthen%[2]d:", g.Pick("%c", "%d"), label, g.Pick("else", "end"))
		g.statements(1+g.IntN(3), depth)
		g.Line("br label %%end%[1]d\nelse%[1]d:", label)
		g.statements(g.IntN(3), 0)
		g.Line("br label %%end%[1]d\nend%[1]d:", label)
		return
	}
	g.Line("br label %%before%[1]d\nbefore%[1]d:\nbr label %%loop%[1]d\nloop%[1]d:", label)
	g.Line("%%first%[1]d = phi i1 [ true, %%before%[1]d ], [ false, %%latch%[1]d ]", label)
	g.statements(1+g.IntN(4), depth)
	g.Line("store i64 %s, ptr %%index", g.Value("add i64 %s, 1", g.Value("load i64, ptr %%index")))
	g.Line("br label %%latch%[1]d\nlatch%[1]d:\nbr i1 %%first%[1]d, label %%loop%[1]d, label %%end%[1]d\nend%[1]d:", label)
}
