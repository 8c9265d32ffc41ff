package refine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/irgen"
	"github.com/ir-opt/iropt/ir/text"
)

const declarations = `
@g = global i32 0
@large = global [32 x i8] zeroinitializer
@table = constant [2 x i8] c"\07\09"
declare void @f()
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @use(ptr)
declare i8 @get()
declare i64 @strlen(ptr)
`

// A pair is two bodies of one signature, with ";" between the instructions.
type pair struct {
	name, signature, source, target string
	want                            refine.Verdict // Unknown stands for Tested too
}

func (p pair) functions(t testing.TB) (source, target *ir.Function) {
	t.Helper()
	define := func(name, body string) string {
		return fmt.Sprintf("define %s {\n%s\n}\n", strings.Replace(p.signature, "(", " @"+name+"(", 1), strings.ReplaceAll(body, ";", "\n"))
	}
	m, err := text.ReadString(p.name, declarations+define("src", p.source)+define("tgt", p.target), text.ReadOptions{})
	if err == nil {
		err = verify.Module(m, verify.Options{Workers: 1})
	}
	if err != nil {
		t.Fatal(err)
	}
	return m.Function("src"), m.Function("tgt")
}

func pairs() []pair {
	const proved, refuted, unknown = refine.Proved, refine.Refuted, refine.Unknown
	const count = "br label %l; l:; %i = phi i32 [0, %0], [%j, %l]; %j = add i32 %i, 1; %c = icmp ult i32 %j, BOUND; br i1 %c, label %l, label %e; e:; ret i32 %j"
	return []pair{
		{"add to shift", "i8(i8 %x)", "%r = add nsw i8 %x, %x; ret i8 %r", "%r = shl nsw i8 %x, 1; ret i8 %r", proved},
		{"a second use of undef", "i8(i8 %x)", "%r = shl i8 %x, 1; ret i8 %r", "%r = add i8 %x, %x; ret i8 %r", refuted},
		{"a second use of noundef", "i8(i8 noundef %x)", "%r = shl i8 %x, 1; ret i8 %r", "%r = add i8 %x, %x; ret i8 %r", proved},
		{"one input in four billion", "i1(i32 %x)", "%m = mul i32 %x, 77777; %r = icmp eq i32 %m, 12345; ret i1 %r", "ret i1 false", refuted},
		{"undef chosen to fit", "i8(i8 %x)", "%r = xor i8 %x, undef; ret i8 %r", "ret i8 42", proved},
		{"undef to poison", "i8(i1 %c, i8 %x)", "%r = select i1 %c, i8 %x, i8 undef; ret i8 %r", "ret i8 %x", refuted},
		{"frozen poison", "i8()", "%r = freeze i8 poison; ret i8 %r", "ret i8 5", proved},
		{"freeze dropped", "i8()", "%r = freeze i8 undef; ret i8 %r", "ret i8 undef", refuted},
		{"select to branch", "i8(i1 %c)", "%r = select i1 %c, i8 1, i8 2; ret i8 %r", "br i1 %c, label %a, label %b; a:; ret i8 1; b:; ret i8 2", refuted},
		{"division speculated", "void(i8 %x)", "ret void", "%q = sdiv i8 %x, -1; ret void", refuted},
		{"lanes in order", "i8(<2 x i8> %v)", "%r = extractelement <2 x i8> %v, i32 0; ret i8 %r", "%w = bitcast <2 x i8> %v to i16; %r = trunc i16 %w to i8; ret i8 %r", refuted},
		{"a scalar spread over lanes", "<2 x ptr>(ptr %p)", "%r = getelementptr i8, ptr %p, <2 x i64> zeroinitializer; ret <2 x ptr> %r",
			"%v = insertelement <2 x ptr> poison, ptr %p, i64 0; %r = insertelement <2 x ptr> %v, ptr %p, i64 1; ret <2 x ptr> %r", proved},
		{"adding minus zero", "half(half %x)", "%r = fadd half %x, -0.0; ret half %r", "ret half %x", proved},
		{"a NaN there and back", "half(half noundef %x)", "%w = fpext half %x to float; %r = fptrunc float %w to half; ret half %r", "ret half %x", proved},
		{"adding zero", "half(half %x)", "%r = fadd half %x, 0.0; ret half %r", "ret half %x", refuted},
		{"adding zero with nsz", "half(half %x)", "%r = fadd nsz half %x, 0.0; ret half %r", "ret half %x", proved},
		{"the sign of a NaN", "half(half %x)", "%r = fneg half %x; ret half %r", "%r = fsub half -0.0, %x; ret half %r", refuted},
		{"regrouping", "half(half %x)", "%a = fadd fast half %x, 1.0; %r = fadd fast half %a, 1.0; ret half %r", "%r = fadd fast half %x, 2.0; ret half %r", unknown},
		{"promotion", "i32(i32 %x)", "%p = alloca i32; store i32 %x, ptr %p; call void @f(); %r = load i32, ptr %p; ret i32 %r", "call void @f(); ret i32 %x", proved},
		{"forwarding past an alias", "i32(ptr %p)", "store i32 1, ptr @g; store i32 2, ptr %p; %r = load i32, ptr @g; ret i32 %r", "store i32 1, ptr @g; store i32 2, ptr %p; ret i32 1", refuted},
		{"forwarding past noalias", "i8(ptr noalias %p, ptr %q)", "store i8 1, ptr %q; store i8 2, ptr %p; %r = load i8, ptr %q; ret i8 %r", "store i8 1, ptr %q; store i8 2, ptr %p; ret i8 1", unknown},
		{"forwarding past a call", "i32()", "store i32 1, ptr @g; call void @f(); %r = load i32, ptr @g; ret i32 %r", "store i32 1, ptr @g; call void @f(); ret i32 1", refuted},
		{"a store that a call sees", "void()", "store i32 1, ptr @g; call void @f(); store i32 2, ptr @g; ret void", "call void @f(); store i32 2, ptr @g; ret void", refuted},
		{"a load speculated", "void(ptr %p)", "ret void", "%x = load i8, ptr %p; ret void", refuted},
		{"a load that is safe", "void(ptr dereferenceable(1) %p)", "ret void", "%x = load i8, ptr %p; ret void", proved},
		{"a large variable's alignment", "void()", "store i8 0, ptr @large; ret void", "store i8 0, ptr @large, align 16; ret void", proved},
		{"a call that only writes", "void()", "call void @f() memory(write); call void @f() memory(write); ret void", "call void @f() memory(write); ret void", unknown},
		{"a copy as an integer", "void(ptr %p, i8 %x)", "store i8 %x, ptr @g; call void @llvm.memmove.p0.p0.i64(ptr %p, ptr @g, i64 2, i1 false); ret void",
			"store i8 %x, ptr @g; %v = load i16, ptr @g; store i16 %v, ptr %p, align 1; ret void", unknown},
		{"a table", "i8(i1 noundef %i)", "%n = zext i1 %i to i64; %p = getelementptr i8, ptr @table, i64 %n; %r = load i8, ptr %p; ret i8 %r", "%r = select i1 %i, i8 9, i8 7; ret i8 %r", proved},
		{"calls merged", "i8()", "%a = call i8 @get(); %b = call i8 @get(); ret i8 %b", "%a = call i8 @get(); ret i8 %a", refuted},
		{"a trap hoisted over a call", "void(i8 noundef %x)", "call void @f(); %q = udiv i8 1, %x; ret void", "%q = udiv i8 1, %x; call void @f(); ret void", refuted},
		{"the C library", "i64(ptr %p)", "store i8 0, ptr %p; %r = call i64 @strlen(ptr %p); ret i64 %r", "store i8 0, ptr %p; ret i64 0", unknown},
		{"an address", "i1()", "%p = alloca i8; %q = alloca i8; %r = icmp ult ptr %p, %q; ret i1 %r", "ret i1 false", unknown},
		{"a short loop", "i32()", strings.Replace(count, "BOUND", "10", 1), "ret i32 10", proved},
		{"a long loop", "i32()", strings.Replace(count, "BOUND", "100000", 1), "ret i32 0", unknown},
		{"names that look like syntax", `i8(i8 %"x) (assert false")`, `ret i8 %"x) (assert false"`, "ret i8 0", refuted},
	}
}

func newChecker(t testing.TB, options refine.Options) *refine.Checker {
	if !options.TestOnly {
		options.Solver = testtool.Program(t, "z3")
	}
	checker := refine.New(options)
	t.Cleanup(checker.Close)
	return checker
}

func TestSolverVerdicts(t *testing.T) {
	checker := newChecker(t, refine.Options{Trials: -1})
	for _, p := range pairs() {
		source, target := p.functions(t)
		if r := checker.Check(t.Context(), source, target); r.Verdict != p.want {
			t.Errorf("%s: want %v, got %v", p.name, p.want, r)
		}
	}
}

func TestInterpreterRefutesOnlyWhatIsWrong(t *testing.T) {
	checker, found := newChecker(t, refine.Options{TestOnly: true, CalleesWrite: true}), 0
	for _, p := range pairs() {
		source, target := p.functions(t)
		r := checker.Check(t.Context(), source, target)
		if r.Verdict == refine.Proved || r.Verdict == refine.Refuted && p.want != refine.Refuted {
			t.Errorf("%s: %v", p.name, r)
		}
		if r.Verdict == refine.Refuted {
			found++
		}
	}
	if found < 8 {
		t.Errorf("only %d pairs were refuted", found)
	}
}

func TestWithoutSolver(t *testing.T) {
	source, target := pairs()[0].functions(t)
	r := refine.New(refine.Options{Solver: "./no such solver"}).Check(t.Context(), source, target)
	if r.Verdict != refine.Tested || r.Inputs == 0 || !strings.Contains(r.Reason, "z3") {
		t.Errorf("got %v", r)
	}
}

// mutate makes a random small change to f.
func mutate(f *ir.Function, random *rand.Rand) {
	all := slices.DeleteFunc(slices.Collect(f.Instrs()), func(v *ir.Value) bool { return v.AllowedFlags() == 0 && !v.Op().IsBinary() })
	if len(all) == 0 {
		return
	}
	switch v := all[random.IntN(len(all))]; {
	case v.Op().IsBinary() && random.IntN(2) == 0:
		x, y := v.Operand(0), v.Operand(1)
		v.SetOperand(0, y)
		v.SetOperand(1, x)
	case v.Op() != ir.OpGEP:
		v.SetFlags(v.AllowedFlags() & ir.PoisonFlags & ir.Flags(random.Uint32()))
	}
}

// The solver's model and the interpreter are written apart, so each checks the other.
func TestSolverAgreesWithInterpreter(t *testing.T) {
	prover := newChecker(t, refine.Options{Trials: -1, NoUndef: true, Effort: 100_000})
	tester := newChecker(t, refine.Options{TestOnly: true, NoUndef: true, Trials: 40})
	verdicts := map[refine.Verdict]int{}
	for seed := range uint64(60) {
		source, target := irgen.Module(seed, 4).Function(irgen.FunctionName), irgen.Module(seed, 4).Function(irgen.FunctionName)
		if r := prover.Check(t.Context(), source, target); r.Verdict == refine.Refuted {
			t.Errorf("seed %d does not refine itself: %v", seed, r)
		}
		mutate(target, rand.New(rand.NewPCG(seed, 0)))
		proof, test := prover.Check(t.Context(), source, target), tester.Check(t.Context(), source, target)
		if verdicts[proof.Verdict]++; proof.Verdict == refine.Proved && test.Verdict == refine.Refuted {
			t.Errorf("seed %d is proved and %v", seed, test)
		}
	}
	if verdicts[refine.Proved] < 10 || verdicts[refine.Refuted] < 3 {
		t.Errorf("too few verdicts: %v", verdicts)
	}
}

func BenchmarkSmallProof(b *testing.B) {
	checker := newChecker(b, refine.Options{Trials: -1, NoUndef: true})
	source, target := pair{
		signature: "i8(i8 %x, i8 %y)",
		source:    "%a = and i8 %x, %y; %o = or i8 %x, %y; %r = add nuw i8 %a, %o; ret i8 %r",
		target:    "%r = add nuw i8 %x, %y; ret i8 %r",
	}.functions(b)
	for b.Loop() {
		if r := checker.Check(b.Context(), source, target); r.Verdict != refine.Proved {
			b.Fatal(r)
		}
	}
}
