; RUN: ir-opt -passes=loop-deletion -verify-each -S %s | FileCheck %s

; It may spin for ever on the back edge that promises nothing.
; CHECK-LABEL: @one_promises_progress(
; CHECK:         br i1 %spin
define void @one_promises_progress(i1 %spin, i1 %again) {
entry:
  br label %loop
loop:
  br i1 %spin, label %loop, label %latch
latch:
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-LABEL: @both_promise_progress(
; CHECK-NOT:     br i1
; CHECK:         ret void
define void @both_promise_progress(i1 %spin, i1 %again) {
entry:
  br label %loop
loop:
  br i1 %spin, label %loop, label %latch, !llvm.loop !0
latch:
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
