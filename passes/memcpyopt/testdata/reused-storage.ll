; RUN: ir-opt -passes=memcpyopt -S %s | FileCheck %s
; The source of a copy may be reused for another type before the copy is read.

; CHECK-LABEL: @retyped(
; CHECK: store float
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr %to, ptr %saved,
define void @retyped(ptr noalias %to, ptr %from, ptr %reused) {
  %saved = alloca [4 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %saved, ptr %from, i64 16, i1 false), !tbaa !3
  store float 1.0, ptr %reused, !tbaa !4
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %saved, i64 16, i1 false), !tbaa !3
  ret void
}

; CHECK-LABEL: @apart(
; CHECK: store float
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from,
define void @apart(ptr noalias %to, ptr %from, ptr noalias %other) {
  %saved = alloca [4 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %saved, ptr %from, i64 16, i1 false), !tbaa !3
  store float 1.0, ptr %other, !tbaa !4
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %saved, i64 16, i1 false), !tbaa !3
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
