; RUN: ir-opt -passes='print<values>' -disable-output %s 2>&1 | FileCheck %s

; CHECK:      Values of @f:
; CHECK-NEXT:   %slot: align 8, nonnull, dereferenceable, noundef
; CHECK-NEXT:   %low: bits 0000????, sign bits 4, range [0,16){{$}}
; CHECK-NEXT:   %odd: bits ???????1, sign bits 1, range [1,0), nonzero, noundef
; CHECK-NEXT:   %bit: bits ????????, sign bits 1, range [1,-127), nonzero, power of two
; CHECK-NEXT:   %size: nofpclass(ninf nzero nsub nnorm)

define void @f(i8 %x, i8 noundef %y, float %z) {
  %slot = alloca i32, align 8
  %low = and i8 %x, 15
  %odd = or i8 %y, 1
  %bit = shl nuw i8 1, %x
  %size = call float @llvm.fabs.f32(float %z)
  ret void
}
