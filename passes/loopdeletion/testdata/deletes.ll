; RUN: ir-opt -passes=loop-deletion -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @nest(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %exit
; CHECK-NOT:     add
; CHECK:         ret void
define void @nest(ptr %p, i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  br label %inner
inner:
  %k = phi i32 [ 0, %outer ], [ %l, %inner ]
  %unused = load i32, ptr %p
  %l = add i32 %k, 1
  %again = icmp ult i32 %l, %i
  br i1 %again, label %inner, label %latch
latch:
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

; CHECK-LABEL: @must_end(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %exit
define void @must_end(i1 %more) {
entry:
  br label %loop
loop:
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; The promise of the outer loop says nothing of the inner one.
; CHECK-LABEL: @inner_may_not_end(
; CHECK:         br i1 %wait, label %inner, label %latch
; CHECK:         br i1 %more, label %outer, label %exit
define void @inner_may_not_end(i1 %wait, i1 %more) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %wait, label %inner, label %latch
latch:
  br i1 %more, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK:         load volatile
define void @volatile(ptr %p) mustprogress {
entry:
  br label %loop
loop:
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @has_a_result(
; CHECK:         br i1 %more, label %loop, label %exit
define ptr @has_a_result(ptr %first) mustprogress {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %q, %loop ]
  %q = load ptr, ptr %p
  %more = icmp ne ptr %q, null
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %p
}

; CHECK-LABEL: @runs_once(
; CHECK:         store i32 %i, ptr %p
; CHECK-NOT:     br i1
; CHECK:         ret void
define void @runs_once(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
