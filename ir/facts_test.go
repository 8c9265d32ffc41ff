package ir_test

import (
	"math"
	"slices"
	"testing"

	"github.com/ir-opt/iropt/ir"
)

func TestLayoutTellsStackAndMangling(t *testing.T) {
	layout, err := ir.ParseDataLayout("e-m:o-S128")
	if err != nil {
		t.Fatal(err)
	}
	if layout.StackAlign() != 16 || layout.Mangling() != 'o' {
		t.Errorf("the stack is aligned to %d, and the mangling is %q", layout.StackAlign(), layout.Mangling())
	}
}

func TestScaledWeightsSaturate(t *testing.T) {
	w := ir.BranchWeights{Weights: []uint64{5, 1 << 63, math.MaxUint64}}
	w.Scale(3, 2)
	if want := []uint64{7, 3 << 62, math.MaxUint64}; !slices.Equal(w.Weights, want) {
		t.Errorf("got %v, want %v", w.Weights, want)
	}
}

func TestKindsOfInstruction(t *testing.T) {
	f := mustRead(`define void @f(<2 x i8> %v, ptr %p) {
		%x = xor <2 x i8> %v, %v
		%s = shufflevector <2 x i8> %v, <2 x i8> %x, <2 x i32> <i32 3, i32 poison>
		store atomic i8 0, ptr %p seq_cst, align 1
		fence acquire
		ret void
	}`)
	for v := range f.Instrs() {
		shuffle, isShuffle := v.AsShuffle()
		got := [...]bool{v.Op().IsNilpotent(), isShuffle, v.IsFenceLike()}
		if want := [...]bool{v.Op() == ir.OpXor, v.Op() == ir.OpShuffleVector, v.Op() == ir.OpFence}; got != want {
			t.Errorf("%v: got %v, want %v", v, got, want)
		}
		if isShuffle && (shuffle.MaskElem(0) != 3 || shuffle.MaskElem(1) != -1) {
			t.Errorf("%v picks lanes %d and %d", v, shuffle.MaskElem(0), shuffle.MaskElem(1))
		}
	}
}
