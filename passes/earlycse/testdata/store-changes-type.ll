; RUN: ir-opt -S -verify-each -passes='early-cse<memssa>' %s | FileCheck %s

; CHECK-LABEL: @and_back(
; CHECK:        store float
; CHECK-NEXT:   store i32 1
define void @and_back(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  store i32 1, ptr %p, !tbaa !3
  ret void
}

; CHECK-LABEL: @elsewhere(
; CHECK:        store float
; CHECK-NEXT:   ret void
define void @elsewhere(ptr %p, ptr noalias %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  store i32 1, ptr %p, !tbaa !3
  ret void
}

; CHECK-LABEL: @same_bits(
; CHECK-NEXT:   store i32 1, ptr %p, align 4, !tbaa !0
; CHECK-NEXT:   ret void
define void @same_bits(ptr %p) {
  store i32 1, ptr %p, !tbaa !4
  store i32 1, ptr %p, !tbaa !3
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"other", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
