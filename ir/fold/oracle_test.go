package fold_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/interp"
)

// In a template, I and F are an integer and a floating-point type, and i and f are constants of them.
var templates = []struct{ form, words string }{
	{"$I: %s $I $i, $i", "add sub mul udiv sdiv urem srem shl lshr ashr and or xor"},
	{"$F: %s $F $f, $f", "fadd fsub fmul fdiv frem"},
	{"i1: icmp %s $I $i, $i", "eq ne ugt uge ult ule sgt sge slt sle"},
	{"i1: fcmp %s $F $f, $f", "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"},
	{"$I: %s $F $f to $I", "fptosi fptoui"},
	{"$F: %s $I $i to $F", "sitofp uitofp"},
	{"half: %s fp128 0xL0123456789ABCDEF3FF1$x to half", "fptrunc"},
	{"$I: call $I @llvm.%s($I $i, $I $i)", "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat"},
	{"{ $I, i1 }: call { $I, i1 } @llvm.%s.with.overflow($I $i, $I $i)", "sadd uadd ssub usub smul umul"},
	{"$I: call $I @llvm.%s($I $i, $I $i, $I $i)", "fshl fshr"},
	{"$I: call $I @llvm.%s($I $i, i1 true)", "abs ctlz cttz"},
	{"$I: call $I @llvm.%s($I $i)", "ctpop bitreverse"},
	{"i2: call i2 @llvm.%s($I $i, $I $i)", "scmp ucmp"},
	{"$I: call $I @llvm.%s($F $f)", "fptosi.sat fptoui.sat"},
	{"$F: call $F @llvm.%s($F $f)", "fabs floor ceil trunc round roundeven rint"},
	{"$F: call $F @llvm.%s($F $f, $F $f)", "copysign minimum maximum minimumnum maximumnum"},
	{"$F: call $F @llvm.%s($F $f, $F $f, $F $f)", "fma"},
}

type generator struct{ *rand.Rand }

func (g generator) integer(width int) apint.Int {
	switch g.IntN(4) {
	case 0:
		return apint.NewSigned(width, int64(g.IntN(9)-4))
	case 1:
		return apint.MinSigned(width).Add(apint.NewSigned(width, int64(g.IntN(3)-1)))
	}
	return apint.New(64, g.Uint64()).Concat(apint.New(64, g.Uint64())).Trunc(width).LShr(g.IntN(width))
}

func (g generator) float(format apfloat.Format) apfloat.Float {
	x := []apfloat.Float{
		apfloat.Zero(format), apfloat.Inf(format), apfloat.NaN(format), apfloat.Largest(format), apfloat.Smallest(format),
		apfloat.FromFloat64(format, float64(g.IntN(600))/4), apfloat.FromFloat64(format, g.Float64()).Sqrt(),
		apfloat.FromFloat64(format, g.Float64()).Sqrt().Ldexp(g.IntN(2*format.MaxExponent()) - format.MaxExponent()),
	}[max(g.IntN(8), g.IntN(8))]
	if g.IntN(2) == 0 {
		return x.Neg()
	}
	return x
}

func (g generator) function(name int, template string) string {
	width, format := []int{1, 3, 8, 32, 64, 65, 128}[g.IntN(7)], apfloat.Format(g.IntN(int(apfloat.DoubleDouble)))
	s := strings.NewReplacer("$I", fmt.Sprint("i", width), "$F", format.String(), "$x", fmt.Sprintf("%012X", g.Uint64()>>16)).Replace(template)
	for strings.Contains(s, "$") {
		s = strings.Replace(strings.Replace(s, "$i", g.integer(width).String(), 1), "$f", g.float(format).String(), 1)
	}
	result, inst, _ := strings.Cut(s, ": ")
	return fmt.Sprintf("define %s @f%d() {\n%%r = %s\nret %[1]s %%r\n}\n", result, name, inst)
}

// The folder and the interpreter share their arithmetic, so it takes LLVM to check that.
func TestArithmeticAgreesWithLLVM(t *testing.T) {
	var source strings.Builder
	g, count := generator{rand.New(rand.NewPCG(1, 2))}, 0
	for _, template := range templates {
		for word := range strings.FieldsSeq(template.words) {
			for range 100 {
				source.WriteString(g.function(count, fmt.Sprintf(template.form, word)))
				count++
			}
		}
	}
	// Each run of opt is also what declares the intrinsics.
	opt := func(passes string) *ir.Module {
		cmd := exec.Command(testtool.LLVM(t, "opt"), "-S", "-passes="+passes)
		cmd.Stdin = strings.NewReader(source.String())
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return irtest.Read(t, string(out))
	}
	before, after, compared := opt("verify"), opt("instsimplify"), 0
	for i := range count {
		name := fmt.Sprint("f", i)
		inst, want := before.Function(name).Entry().First(), after.Function(name).Entry().Last().Operand(0)
		// LLVM takes a divisor of type i1 to be 1, though true / true overflows.
		if !want.IsConstant() || inst.Op().IsDivRem() && inst.Type().IsBool() {
			continue
		}
		compared++
		if got := fold.Instruction(inst); got == nil || got.String() != want.String() && !(isNaN(got) && isNaN(want)) {
			t.Errorf("%v folds to %v, and in LLVM to %v", inst, got, want)
		}
	}
	if compared < count*9/10 {
		t.Errorf("LLVM folded only %d of %d", compared, count)
	}
}

func isNaN(c *ir.Value) bool {
	x, ok := c.Float()
	return ok && x.IsNaN()
}

func TestLoadsAgreeWithTheInterpreter(t *testing.T) {
	for _, order := range []string{"e", "E"} {
		m := irtest.Read(t, `target datalayout = "`+order+`"
			@g = constant { i8, i32, [3 x i16], <4 x i4>, [2 x { i24, half }], <2 x float>, ptr, i72 } {
				i8 1, i32 -559038737, [3 x i16] [i16 258, i16 0, i16 -3], <4 x i4> <i4 1, i4 2, i4 3, i4 -1>,
				[2 x { i24, half }] [{ i24, half } { i24 66051, half 1.5 }, { i24, half } zeroinitializer],
				<2 x float> <float 0.5, float -2.0>, ptr null, i72 -81985529216486896 }`)
		g, i16 := m.Lookup("g"), m.Int(16)
		machine := interp.New(m, interp.Options{})
		memory, _ := machine.Global(g)
		for _, loaded := range []*ir.Type{
			m.Int(1), m.Int(8), m.Int(20), m.Int(64), m.Int(128), m.Float(apfloat.Double), m.Ptr(),
			ir.VectorOf(i16, 3), ir.VectorOf(m.Int(2), 8), m.Struct(m.Int(8), ir.ArrayOf(i16, 2)),
		} {
			for offset := range memory.Size() {
				folded := fold.LoadAt(g.Init(), int64(offset), loaded)
				want, err := memory.Load(offset, loaded)
				if err != nil && folded == nil {
					continue
				} else if err != nil || folded == nil {
					t.Fatalf("%s: %v at %d folds to %v; the interpreter says %v, %v", order, loaded, offset, folded, want, err)
				}
				if got, _ := machine.Constant(folded); !sameBits(got, want) {
					t.Errorf("%s: %v at %d folds to %v, want %v", order, loaded, offset, got, want)
				}
			}
		}
	}
}

func sameBits(x, y interp.Value) bool {
	for i := range x.Len() {
		if !sameBits(x.Elem(i), y.Elem(i)) {
			return false
		}
	}
	return x.Bits().Eq(y.Bits()) && x.IsDefined() == y.IsDefined()
}
