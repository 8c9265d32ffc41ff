package wasmir_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/interp"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/wasm"
	"github.com/ir-opt/iropt/wasm/wasmir"
)

// A body computes an i64 from two, in IR that lifting never makes but passes may.
type body func(b *ir.Builder, x, y *ir.Value) *ir.Value

// withBody lifts a module with a memory, and gives its export "f" a new body.
func withBody(t *testing.T, build body) (*ir.Module, *ir.Function) {
	source := &wasm.Module{}
	id := source.Funcs.Add(wasm.Func{Type: source.InternType([]wasm.ValType{wasm.I64, wasm.I64}, numbers[1:2])})
	source.Build(id, func(b *wasm.Builder) { b.Emit(wasm.I64Const(0)) })
	source.Memories.Add(wasm.Memory{Limits: wasm.Limits{Min: 1}})
	source.Exports = []wasm.Export{{Name: "f", Item: id.Ref()}}
	m := must(wasmir.Lift(source, wasm.Options{}))(t)
	f := m.Function("$function.0")
	f.DeleteBody()
	b := ir.AtEnd(f.NewBlock(""))
	b.Ret(build(b, f.Args()[0], f.Args()[1]))
	if err := errors.Join(b.Err(), iropt.Optimize(t.Context(), m, "mem2reg")); err != nil {
		t.Fatal(err)
	}
	return m, f
}

// agreesWithInterpreter compares the lowered body with the IR, wherever that is defined.
func agreesWithInterpreter(t *testing.T, name string, inputs [][2]int64, build body) {
	t.Helper()
	m, f := withBody(t, build)
	lowered := must(newRuntime(t).Instantiate(t.Context(), lower(t, m, wasmir.LowerOptions{AlwaysLower: true})))(t).ExportedFunction("f")
	if memory := m.Lookup("memory"); memory != nil {
		memory.SetInit(ir.Zero(ir.ArrayOf(m.Int(8), 4096)))
	}
	machine, compared := interp.New(m, interp.Options{}), 0
	for _, in := range inputs {
		want := machine.Run(t.Context(), f, interp.Int(m.Int(64), in[0]), interp.Int(m.Int(64), in[1]))
		if want.Outcome != interp.Returned || !want.Value.IsDefined() {
			continue
		}
		compared++
		if got := must(lowered.Call(t.Context(), uint64(in[0]), uint64(in[1])))(t)[0]; got != want.Value.Bits().Uint64() {
			t.Errorf("%s(%#x, %#x) = %#x, want %#x\n%v", name, in[0], in[1], got, want.Value.Bits().Uint64(), f)
			return
		}
	}
	if compared == 0 {
		t.Errorf("%s is never defined", name)
	}
}

func pairsOf(values ...int64) (pairs [][2]int64) {
	for _, x := range values {
		for _, y := range values {
			pairs = append(pairs, [2]int64{x, y})
		}
	}
	return pairs
}

// toWidth gives a narrow integer stray high bits in its register, and a wide one two busy halves.
func toWidth(b *ir.Builder, x *ir.Value, width int) *ir.Value {
	v := b.Resize(x, b.Module().Int(width), true)
	if width > 64 {
		bit := b.And(b.LShr(v, ir.ConstInt(v.Type(), 8)), ir.ConstInt(v.Type(), 0xff))
		return b.Xor(v, b.Shl(bit, ir.ConstInt(v.Type(), 64)))
	}
	return v
}

// digest returns an i64 that depends on all of v.
func digest(b *ir.Builder, v *ir.Value) *ir.Value {
	i64 := b.Module().Int(64)
	switch t := v.Type(); {
	case t.IsStruct():
		return b.Add(digest(b, b.ExtractValue(v, 0)), b.Shl(b.ZExt(b.ExtractValue(v, 1), i64), ir.ConstInt(i64, 40)))
	case t.Width() > 64:
		return b.Add(b.Trunc(v, i64), b.Mul(b.Trunc(b.AShr(v, ir.ConstInt(t, 64)), i64), ir.ConstInt(i64, 1000003)))
	}
	return b.Add(b.Resize(v, i64, false), b.Shl(b.Resize(v, i64, true), ir.ConstInt(i64, 1)))
}

func TestIntegersOfEveryWidth(t *testing.T) {
	for _, width := range []int{1, 3, 8, 13, 16, 32, 33, 48, 64, 65, 128} {
		top := int64(1) << (min(width, 64) - 1)
		inputs := pairsOf(0, 1, 2, -1, top, top-1, top+1, int64(width-1), -0x0123_4567_89ab_cdef, 0x5a5a_5a5a_5a5a_5a02)
		try := func(name any, compute body) {
			t.Helper()
			agreesWithInterpreter(t, fmt.Sprintf("%v on i%d", name, width), inputs, func(b *ir.Builder, x, y *ir.Value) *ir.Value {
				x, y = toWidth(b, x, width), toWidth(b, y, width)
				withConstant := digest(b, compute(b, x, ir.ConstInt(x.Type(), int64(max(width/3, 1)%(width+1)-1/width))))
				return b.Add(digest(b, compute(b, x, y)), b.Freeze(b.Mul(withConstant, ir.ConstInt(withConstant.Type(), 31))))
			})
		}
		for op := ir.OpAdd; op <= ir.OpXor; op++ {
			if !op.TakesFloats() && (!op.IsDivRem() || width > 1 && width <= 64) {
				try(op, func(b *ir.Builder, x, y *ir.Value) *ir.Value { return b.Binary(op, x, y) })
			}
		}
		if width > 64 {
			try("halving", func(b *ir.Builder, x, _ *ir.Value) *ir.Value { return b.UDiv(x, ir.ConstInt(x.Type(), 2)) })
		}
		for p := ir.EQ; p <= ir.SLE; p++ {
			try(p, func(b *ir.Builder, x, y *ir.Value) *ir.Value { return b.Select(b.Cmp(p, x, y), b.Not(x), y) })
		}
		for _, id := range []intrinsic.ID{
			intrinsic.Ctpop, intrinsic.Ctlz, intrinsic.Cttz, intrinsic.Abs, intrinsic.BSwap, intrinsic.BitReverse, intrinsic.FShl, intrinsic.FShr,
			intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax, intrinsic.SCmp, intrinsic.UCmp,
			intrinsic.SAddSat, intrinsic.UAddSat, intrinsic.SSubSat, intrinsic.USubSat, intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow,
			intrinsic.SSubWithOverflow, intrinsic.USubWithOverflow, intrinsic.SMulWithOverflow, intrinsic.UMulWithOverflow,
		} {
			if width <= 64 && (id != intrinsic.BSwap || width%16 == 0) {
				try(id, func(b *ir.Builder, x, y *ir.Value) *ir.Value { return callIntrinsic(b, id, x, y) })
			}
		}
	}
}

func callIntrinsic(b *ir.Builder, id intrinsic.ID, x, y *ir.Value) *ir.Value {
	types, args := []*ir.Type{x.Type()}, []*ir.Value{x, y}
	switch id {
	case intrinsic.Ctpop, intrinsic.BSwap, intrinsic.BitReverse:
		args = args[:1]
	case intrinsic.Ctlz, intrinsic.Cttz, intrinsic.Abs:
		args[1] = b.Module().Bool(false)
	case intrinsic.FShl, intrinsic.FShr:
		args = []*ir.Value{x, b.Not(x), y}
	case intrinsic.SCmp, intrinsic.UCmp:
		types = []*ir.Type{b.Module().Int(40), x.Type()}
	}
	return b.Intrinsic(id, types, args...).Value
}

func TestFloatConditions(t *testing.T) {
	var bits []int64
	for _, x := range []float64{0, 5e-324, 1, math.Inf(1), math.NaN()} {
		bits = append(bits, int64(math.Float64bits(x)), int64(math.Float64bits(x))^math.MinInt64)
	}
	// The upper half of each is a float of the same class, but for the subnormal ones.
	inputs := pairsOf(append(bits, 0x7ff0_0000_0000_0001, 0x7f80_0000<<32, 0x7f80_0001<<32, 1<<32)...)
	for _, format := range []apfloat.Format{apfloat.Single, apfloat.Double} {
		agreesWithInterpreter(t, "conditions", inputs, func(b *ir.Builder, x, y *ir.Value) *ir.Value {
			m, all := b.Module(), ir.Zero(x.Type())
			float := func(v *ir.Value) *ir.Value {
				t := m.Float(format)
				return b.BitCast(b.Resize(b.LShr(v, ir.ConstInt(v.Type(), int64(64-t.Width()))), m.Int(t.Width()), false), t)
			}
			x, y = float(x), float(y)
			add := func(bit *ir.Value) { all = b.Add(b.Add(all, all), b.ZExt(bit, all.Type())) }
			for p := ir.FloatFalse; p <= ir.FloatTrue; p++ {
				add(b.Cmp(p, x, y))
				add(b.Cmp(p, x, ir.Zero(x.Type())))
			}
			for class := ir.FPSignalingNaN; class < ir.FPAll; class <<= 1 {
				add(b.Intrinsic(intrinsic.IsFPClass, []*ir.Type{x.Type()}, x, ir.ConstInt(m.Int(32), int64(class))).Value)
			}
			return all
		})
	}
}

func TestMemoryIntrinsics(t *testing.T) {
	for _, length := range []int64{-1, 0, 1, 7, 15, 64, 2000} {
		agreesWithInterpreter(t, fmt.Sprint("length ", length), pairsOf(0, 3, 0x1122_3344_5566_7789), func(b *ir.Builder, x, y *ir.Value) *ir.Value {
			m, i32 := b.Module(), b.Module().Int(32)
			small := b.And(b.Trunc(y, i32), ir.ConstInt(i32, 15))
			at := func(offset int64) *ir.Value {
				return b.PtrAdd(b.PtrAdd(m.Lookup("memory").Value(), small), ir.ConstInt(i32, offset))
			}
			n := ir.ConstInt(i32, length)
			if length < 0 {
				n = small
			}
			b.Intrinsic(intrinsic.Memset, []*ir.Type{m.Ptr(), i32}, at(1), b.Trunc(x, m.Int(8)), n, m.Bool(false))
			b.Store(x, at(4)).SetAlign(1)
			b.Intrinsic(intrinsic.Memmove, []*ir.Type{m.Ptr(), m.Ptr(), i32}, at(3), at(0), n, m.Bool(false))
			for offset := range int64(10) {
				x = b.Add(b.Mul(x, ir.ConstInt(x.Type(), 33)), b.Load(x.Type(), at(8*offset)).SetAlign(1))
			}
			return x
		})
	}
}

// The graphs have irreducible cycles, critical edges, phis that swap, and sparse and dense switches.
func TestAnyControlFlow(t *testing.T) {
	for seed := range 2 * *seeds {
		r := rand.New(rand.NewPCG(seed, 3))
		agreesWithInterpreter(t, fmt.Sprint("seed ", seed), pairsOf(0, 5, -77), func(b *ir.Builder, x, y *ir.Value) *ir.Value {
			f, i64 := b.Block().Function(), x.Type()
			number := func(n int) *ir.Value { return ir.ConstInt(i64, int64(n)) }
			var slots []*ir.Value
			for _, initial := range []*ir.Value{x, y, number(0), number(0), number(1), number(60)} {
				slots = append(slots, b.Alloca(i64))
				b.Store(initial, slots[len(slots)-1])
			}
			slots, fuel, trace := slots[:4], slots[5], slots[4]
			read := func() *ir.Value { return b.Load(i64, slots[r.IntN(len(slots))]) }
			blocks, exit := make([]*ir.Block, 2+r.IntN(12)), f.NewBlock("exit")
			for i := range blocks {
				blocks[i] = f.NewBlock("")
			}
			b.CondBr(b.Cmp(ir.SLT, x, y), blocks[0], blocks[r.IntN(len(blocks))])
			for i, block := range blocks {
				b.MoveToEnd(block)
				for range r.IntN(3) {
					value := [...]*ir.Value{read(), read(), number(0), number(i), b.Add(read(), number(i+1))}[r.IntN(5)]
					b.Store(value, slots[r.IntN(len(slots))])
				}
				later := append(blocks[i+1:len(blocks):len(blocks)], exit)
				if r.IntN(2) == 0 { // only these may go back
					left, rest := b.Sub(b.Load(i64, fuel), number(1)), f.NewBlock("")
					b.Store(left, fuel)
					b.Store(b.Add(b.Mul(b.Load(i64, trace), number(7)), read()), trace)
					b.CondBr(b.Cmp(ir.SLT, left, number(0)), exit, rest)
					b.MoveToEnd(rest)
					later = blocks
				}
				target := func() *ir.Block { return later[r.IntN(len(later))] }
				choice := b.URem(b.Add(b.Load(i64, trace), read()), number(61))
				switch r.IntN(4) {
				case 0:
					b.Br(target())
				case 1:
					t, stride := b.Module().Int([...]int{13, 32, 64}[r.IntN(3)]), [...]int{1, 1, 3, 100}[r.IntN(4)]
					s := b.Switch(b.Resize(b.Mul(b.Sub(choice, number(9)), number(stride)), t, false), target())
					for c, end := r.IntN(14)-9, r.IntN(40); c < end; c += 1 + r.IntN(4)/3 + r.IntN(20)/19*12 {
						s.AddCase(ir.ConstInt(t, int64(c*stride)), target())
					}
				default:
					b.CondBr(b.Cmp(ir.ULT, choice, number(30)), target(), target())
				}
			}
			b.MoveToEnd(exit)
			return b.Add(b.Load(i64, trace), b.Xor(read(), read()))
		})
	}
}

func TestWhatCannotBeLoweredIsNamed(t *testing.T) {
	for want, build := range map[string]body{
		"frem double": func(b *ir.Builder, x, _ *ir.Value) *ir.Value {
			float := b.BitCast(x, b.Module().Float(apfloat.Double))
			return b.BitCast(b.FRem(float, float), x.Type())
		},
		"zext i64 %0 to i200": func(b *ir.Builder, x, _ *ir.Value) *ir.Value {
			return b.Trunc(b.ZExt(x, b.Module().Int(200)), x.Type())
		},
		"the new global @counter": func(b *ir.Builder, x, _ *ir.Value) *ir.Value {
			return b.Load(x.Type(), b.Module().AddVariable("counter", ir.Zero(x.Type())).Value())
		},
		"call i64 @unknown": func(b *ir.Builder, x, _ *ir.Value) *ir.Value {
			return b.Call(b.Module().AddFunction("unknown", ir.FuncOf(x.Type()))).Value
		},
	} {
		m, _ := withBody(t, build)
		if _, _, err := wasmir.Lower(m, wasmir.LowerOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
	if _, _, err := wasmir.Lower(ir.NewModule(), wasmir.LowerOptions{}); !errors.Is(err, wasmir.ErrNotLifted) {
		t.Errorf("got %v for a module that was never WebAssembly", err)
	}
}
