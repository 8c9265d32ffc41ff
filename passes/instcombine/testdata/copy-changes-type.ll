; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s
; A copy may be read as another type than its original has, which a caller may just have written.

@table = constant [4 x i32] [i32 1, i32 5, i32 2, i32 9], align 4

; CHECK-LABEL: @of_argument(
; CHECK-NEXT: %at = getelementptr {{.*}} ptr %p,
; CHECK-NEXT: %x = load i32, ptr %at, align 4{{$}}
define i32 @of_argument(ptr noalias readonly align 4 dereferenceable(16) %p, i64 %i) {
  %bits = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %bits, ptr %p, i64 16, i1 false)
  %at = getelementptr i32, ptr %bits, i64 %i
  %x = load i32, ptr %at, align 4, !tbaa !3
  ret i32 %x
}

; CHECK-LABEL: @of_constant(
; CHECK-NEXT: %at = getelementptr {{.*}} ptr @table,
; CHECK-NEXT: %x = load i32, ptr %at, align 4, !tbaa
define i32 @of_constant(i64 %i) {
  %bits = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %bits, ptr @table, i64 16, i1 false)
  %at = getelementptr i32, ptr %bits, i64 %i
  %x = load i32, ptr %at, align 4, !tbaa !3
  ret i32 %x
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
