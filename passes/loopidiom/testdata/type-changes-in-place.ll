; RUN: ir-opt -S -verify-each -passes=loop-idiom %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; Each float is read before an int takes its place.
; CHECK-LABEL: @drain(
; CHECK-NOT:    memset
; CHECK:        store i32 0
define float @drain(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load float, ptr %at, !tbaa !4
  %more = fadd float %sum, %x
  store i32 0, ptr %at, !tbaa !3
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %more
}

; CHECK-LABEL: @shift(
; CHECK:        call void @llvm.memmove
define void @shift(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = phi ptr [ %p, %entry ], [ %to.next, %loop ]
  %next = add nuw i64 %i, 1
  %from = getelementptr inbounds i32, ptr %p, i64 %next
  %x = load i32, ptr %from, !tbaa !4
  store i32 %x, ptr %to, !tbaa !3
  %to.next = getelementptr inbounds i32, ptr %to, i64 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The types still tell two arrays apart.
; CHECK-LABEL: @two_arrays(
; CHECK:        call void @llvm.memset
define float @two_arrays(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %from = getelementptr inbounds float, ptr %q, i64 %i
  %x = load float, ptr %from, !tbaa !4
  %more = fadd float %sum, %x
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %to, !tbaa !3
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %more
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
