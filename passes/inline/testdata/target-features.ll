; RUN: ir-opt -S -verify-each -passes=inline %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare void @take(<8 x float>)
declare { <8 x float>, i32 } @give()
declare void @scalar(float)

define void @passes(ptr %p) "target-features"="+sse2" {
  %v = load <8 x float>, ptr %p
  call void @take(<8 x float> %v)
  ret void
}

define void @receives() "target-features"="+sse2" {
  call { <8 x float>, i32 } @give()
  ret void
}

define void @computes(ptr %p) "target-features"="+sse2" {
  %v = load <8 x float>, ptr %p
  %x = call float @llvm.vector.reduce.fmax(<8 x float> %v)
  call void @scalar(float %x)
  ret void
}

; With AVX the vector would go in one register, and @take looks for it in two.
; CHECK-LABEL: @wider(
; CHECK-NEXT:   call void @passes(
; CHECK-NEXT:   call void @receives(
; CHECK:        call void @scalar(
define void @wider(ptr %p) "target-features"="+sse2,+avx" {
  call void @passes(ptr %p)
  call void @receives()
  call void @computes(ptr %p)
  ret void
}

; CHECK-LABEL: @same(
; CHECK:        call void @take(
define void @same(ptr %p) nounwind "target-features"="+sse2" {
  call void @passes(ptr %p)
  ret void
}

; The callee may count on what the processor has by default.
; CHECK-LABEL: @fewer(
; CHECK-NEXT:   call void @computes(
define void @fewer(ptr %p) "target-features"="+sse2,-x87" {
  call void @computes(ptr %p)
  ret void
}
