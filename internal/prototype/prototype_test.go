package prototype_test

import (
	"testing"

	"github.com/ir-opt/iropt/internal/prototype"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func TestDescription(t *testing.T) {
	if got, want := prototype.Of(intrinsic.Memcpy).Param(1).Attrs, prototype.NoAlias|prototype.NoCapture|prototype.ReadOnly; got != want {
		t.Errorf("attributes of memcpy's source = %b, want %b", got, want)
	}
	if got := prototype.Of(intrinsic.Memcpy).Memory(); got != prototype.ReadsArg|prototype.WritesArg {
		t.Errorf("memory of memcpy = %b", got)
	}
	result := prototype.Of(intrinsic.UMulWithOverflow).Result().Type
	if result.Kind() != prototype.KindStruct || result.Size() != 2 || result.Child(1).Kind() != prototype.KindLike {
		t.Errorf("umul.with.overflow does not return {T, like(T, i1)}")
	}
	if !intrinsic.SMax.IsCommutative() || !intrinsic.FMA.IsCommutative() || intrinsic.USubSat.IsCommutative() {
		t.Errorf("smax and fma commute, and usub.sat does not")
	}
	tid := intrinsic.Lookup("llvm.nvvm.read.ptx.sreg.tid.x")
	if r := prototype.Of(tid).Result(); r.Attrs&prototype.Range == 0 || r.Lo != 0 || r.Hi != 1024 || tid.Target() != "nvvm" {
		t.Errorf("result of %v = %+v", tid, r)
	}
}
