; RUN: ir-opt -S -verify-each -passes=dse %s | FileCheck %s

; CHECK-LABEL: @new_life(
; CHECK:        call void @llvm.lifetime.end
; CHECK:        store i8 1
define i8 @new_life(i1 %c, ptr %other) {
  %slot = alloca i32
  %p = select i1 %c, ptr %slot, ptr %other
  call void @llvm.lifetime.start(ptr %slot)
  store i32 0, ptr %p
  call void @llvm.lifetime.end(ptr %slot)
  call void @llvm.lifetime.start(ptr %slot)
  store i8 1, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

; The two narrow stores may be to one place, whatever type it had before.
; CHECK-LABEL: @new_type(
; CHECK:        store i16 2, ptr %q
; CHECK-NEXT:   store i16 3, ptr %p
define void @new_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i16 2, ptr %q, !tbaa !4
  store i16 3, ptr %p, !tbaa !4
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"other", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
