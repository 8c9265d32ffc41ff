package fold_test

import (
	"strings"
	"testing"

	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir/fold"
)

const globals = `
target triple = "x86_64-unknown-linux-gnu"
@a = global [4 x i32] zeroinitializer, align 16
@b = global i32 0
@weak = extern_weak global i32
@merged = unnamed_addr constant i32 7
@empty = global {} zeroinitializer
@replaceable = weak constant i32 7
@table = constant { i8, ptr, [2 x i16] } { i8 1, ptr @b, [2 x i16] [i16 2, i16 3] }
@bit = constant i1 true
declare double @sqrt(double)
declare double @sin(double)
declare double @log(double)
declare double @log10(double)
declare double @pow(double, double)
declare double @ldexp(double, i32)
declare float @fmodf(float, float)
declare float @cos(float)
`

// Each line is an instruction and what it folds to, with its type; "-" if it must not fold.
const cases = `
add nsw i8 127, 1 => i8 poison
add nuw i8 127, 1 => i8 -128
or disjoint i8 3, 1 => i8 poison
lshr exact i8 3, 1 => i8 poison
shl nsw i8 64, 1 => i8 poison
trunc nuw i16 256 to i8 => i8 poison
zext nneg i8 -1 to i16 => i16 poison
icmp samesign ult i8 1, -1 => i1 poison
fadd ninf half 0xH7BFF, 0xH7BFF => half poison
fadd ppc_fp128 0xM3FF00000000000000000000000000000, 0xM3FF00000000000000000000000000000 => -
mul i8 undef, 3 => i8 undef
mul i8 undef, 2 => i8 0
and <2 x i8> <i8 undef, i8 poison>, splat (i8 5) => <2 x i8> <i8 0, i8 poison>
add <vscale x 2 x i8> splat (i8 1), splat (i8 2) => <vscale x 2 x i8> splat (i8 3)
udiv i8 1, undef => i8 poison
icmp ult i8 undef, 0 => i1 false
fcmp ult float undef, 0.0 => i1 true
zext i8 undef to i16 => i16 0
fpext half undef to float => float 0.0
select i1 poison, i8 1, i8 1 => i8 poison
select <2 x i1> <i1 true, i1 false>, <2 x i8> splat (i8 1), <2 x i8> poison => <2 x i8> splat (i8 1)
freeze i8 undef => -
freeze ptr getelementptr inbounds (i8, ptr @b, i64 9) => -
freeze ptr @b => ptr @b
shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> undef, <3 x i32> <i32 1, i32 poison, i32 2> => <3 x i8> <i8 2, i8 poison, i8 undef>
insertvalue { i8, [2 x i8] } zeroinitializer, i8 5, 1, 1 => { i8, [2 x i8] } { i8 0, [2 x i8] c"\00\05" }
bitcast <4 x i8> <i8 1, i8 undef, i8 poison, i8 poison> to <2 x i16> => <2 x i16> <i16 1, i16 poison>
bitcast i80 604453686435277732577281 to x86_fp80 => x86_fp80 0xK7FFF8000000000000001
getelementptr [4 x i32], ptr @a, i64 0, i64 2 => ptr getelementptr inbounds nuw (i8, ptr @a, i64 8)
getelementptr i32, ptr getelementptr (i8, ptr @a, i64 20), i32 -5 => ptr @a
getelementptr i32, ptr @a, i64 5 => ptr getelementptr (i8, ptr @a, i64 20)
getelementptr nusw i32, ptr @a, i64 4611686018427387904 => ptr poison
ptrtoint ptr getelementptr (i32, ptr null, i32 3) to i32 => i32 12
inttoptr i64 ptrtoint (ptr @a to i64) to ptr => ptr inttoptr (i64 ptrtoint (ptr @a to i64) to ptr)
sub i64 ptrtoint (ptr getelementptr (i8, ptr @a, i64 6) to i64), ptrtoint (ptr @a to i64) => i64 6
and i64 ptrtoint (ptr @a to i64), 15 => i64 0
and i64 ptrtoint (ptr @a to i64), 31 => -
icmp eq ptr @a, null => i1 false
icmp eq ptr @weak, null => -
icmp eq ptr getelementptr (i8, ptr @a, i64 -4096), null => -
icmp ne ptr @a, @b => i1 true
icmp ult ptr @a, @b => -
icmp eq ptr @merged, @b => -
icmp eq ptr @empty, @b => -
icmp eq ptr getelementptr inbounds (i8, ptr @a, i64 16), @b => -
icmp ult ptr @a, getelementptr (i8, ptr @a, i64 16) => i1 true
icmp ult ptr @a, getelementptr (i8, ptr @a, i64 17) => -
load i32, ptr @b => -
load i32, ptr @replaceable => -
load volatile i32, ptr @merged => -
load i32, ptr getelementptr (i8, ptr @merged, i64 4) => i32 poison
load i8, ptr @bit => -
load i64, ptr getelementptr (i8, ptr @table, i64 8) => i64 ptrtoint (ptr @b to i64)
load i32, ptr getelementptr (i8, ptr @table, i64 8) => -
load { ptr, i32 }, ptr getelementptr (i8, ptr @table, i64 8) => { ptr, i32 } { ptr @b, i32 196610 }
call { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> <i8 1, i8 -1>, <2 x i8> splat (i8 1)) => { <2 x i8>, <2 x i1> } { <2 x i8> <i8 2, i8 0>, <2 x i1> <i1 false, i1 true> }
call i8 @llvm.vector.reduce.smax.v2i8(<2 x i8> <i8 -1, i8 3>) => i8 3
call <2 x i8> @llvm.vector.splice.left.v2i8(<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, i32 1) => <2 x i8> <i8 2, i8 3>
call i1 @llvm.is.constant.p0(ptr @a) => -
call double @llvm.log.f64(double 0.0) => double 0xFFF0000000000000
call double @log(double 0.0) => -
call double @log(double 1.0) => double 0.0
call double @log10(double 1000.0) => double 3.0
call double @sqrt(double 2.25) => double 1.5
call double @sqrt(double 2.25) nobuiltin => -
call double @sqrt(double 2.25) strictfp => -
call double @sqrt(double -1.0) => -
call double @sin(double -0.0) => double -0.0
call double @sin(double 1.0) => -
call double @pow(double 9.0, double 1.5) => double 27.0
call double @pow(double -2.0, double -3.0) => double -0.125
call double @pow(double 3.0, double -1.0) => -
call double @pow(double 2.0, double 1024.0) => -
call double @ldexp(double 1.0, i32 -2000) => -
call float @fmodf(float 7.0, float 4.0) => float 3.0
call float @cos(float 0.0) => -
`

func TestInstructions(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		inst, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		source := globals + "define void @f() {\n%r = " + inst + "\n"
		if want != "-" {
			source += "%want = freeze " + want + "\n"
		}
		first := irtest.Read(t, source+"ret void\n}").Function("f").Entry().First()
		got := fold.Instruction(first)
		if want == "-" && got != nil || want != "-" && got != first.Next().Operand(0) {
			t.Errorf("%s folds to %v, want %s", inst, got, want)
		}
	}
}

func TestDenormalModeIsRespected(t *testing.T) {
	for mode, folds := range map[string]bool{"ieee,ieee": true, "preserve-sign,preserve-sign": false, "dynamic": false} {
		m := irtest.Read(t, `define i1 @f() "denormal-fp-math"="`+mode+`" {
			%r = fcmp oeq double 0x1, 0.0
			ret i1 %r
		}`)
		if got := fold.Instruction(m.Function("f").Entry().First()); (got != nil) != folds {
			t.Errorf("under %s the comparison folds to %v", mode, got)
		}
	}
}

func TestStrings(t *testing.T) {
	m := irtest.Read(t, `
		@s = constant { i32, [6 x i8] } { i32 1, [6 x i8] c"ab\00cde" }
		@p = global [3 x ptr] [ptr getelementptr (i8, ptr @s, i64 5), ptr getelementptr (i8, ptr @s, i64 7), ptr @p]`)
	for i, want := range []string{"b", "", ""} {
		got, ok := fold.String(m.Lookup("p").Init().Operand(i))
		if ok != (want != "") || ok && got != want {
			t.Errorf("string %d is %q, %t", i, got, ok)
		}
	}
}

func TestConstantRefoldsNestedExpressions(t *testing.T) {
	m := irtest.Read(t, `@g = global [1 x i64] [i64 add (i64 ptrtoint (ptr getelementptr (i32, ptr null, i32 2) to i64), i64 1)]`)
	if got, _ := fold.Constant(m.Lookup("g").Init()).Elem(0).Uint64(); got != 9 {
		t.Errorf("got %d, want 9", got)
	}
}
