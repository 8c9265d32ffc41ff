; RUN: ir-opt -passes=loop-unroll -verify-each -S %s | FileCheck %s
; RUN: ir-opt -passes=loop-unroll -pass-remarks=unroll -pass-remarks-missed=unroll -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=WHY

declare void @barrier() convergent

; CHECK-LABEL: @disabled(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: unrolling is disabled for it
define i32 @disabled(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 2
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret i32 %i
}

; CHECK-LABEL: @only_forced(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: unrolling is disabled for it
define i32 @only_forced(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 2
  br i1 %more, label %loop, label %exit, !llvm.loop !1
exit:
  ret i32 %i
}

; CHECK-LABEL: @full(
; CHECK-COUNT-200: store volatile
; CHECK-NOT:     store volatile
; CHECK:         ret i32
define i32 @full(ptr %p, i32 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 200
  br i1 %more, label %loop, label %exit, !llvm.loop !2
exit:
  ret i32 %i
}

; CHECK-LABEL: @full_but_unknown(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: it asks to be unrolled completely, but
define i32 @full_but_unknown(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !2
exit:
  ret i32 %i
}

; CHECK-LABEL: @count_beats_full(
; CHECK-COUNT-3: store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 {{.*}} !llvm.loop [[THRICE:![0-9]+]]
define i32 @count_beats_full(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 6
  br i1 %more, label %loop, label %exit, !llvm.loop !3
exit:
  ret i32 %i
}

; With no remainder, each copy keeps its test.
; CHECK-LABEL: @convergent(
; CHECK-NOT:     rounds
; CHECK:         call void @barrier()
; CHECK:         br i1
; CHECK:         call void @barrier()
; CHECK:         br i1
; CHECK:         call void @barrier()
; CHECK:         br i1
; CHECK-NOT:     @barrier
; CHECK:         ret i32
define i32 @convergent(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  call void @barrier()
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !3
exit:
  ret i32 %i
}

; CHECK-LABEL: @no_remainder(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: a remainder loop is disabled for it
define i32 @no_remainder(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !4
exit:
  ret i32 %i
}

; CHECK-LABEL: @follow_up(
; CHECK:         br i1 {{.*}} !llvm.loop [[MAIN:![0-9]+]]
; CHECK:         br i1 {{.*}} !llvm.loop [[REST:![0-9]+]]
define i32 @follow_up(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !5
exit:
  ret i32 %i
}

; CHECK-DAG: [[DISABLE:![0-9]+]] = !{!"llvm.loop.unroll.disable"}
; CHECK-DAG: [[PROGRESS:![0-9]+]] = !{!"llvm.loop.mustprogress"}
; CHECK-DAG: [[THRICE]] = distinct !{[[THRICE]], [[PROGRESS]], [[DISABLE]]}
; CHECK-DAG: [[MAIN]] = distinct !{[[MAIN]], [[PROGRESS]]}
; CHECK-DAG: [[REST]] = distinct !{[[REST]], [[DISABLE]]}
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = distinct !{!1, !{!"llvm.loop.disable_nonforced"}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.full"}}
!3 = distinct !{!3, !{!"llvm.loop.unroll.count", i32 3}, !6}
!4 = distinct !{!4, !{!"llvm.loop.unroll.enable"}, !{!"llvm.loop.unroll.runtime.disable"}}
!5 = distinct !{!5, !{!"llvm.loop.unroll.count", i32 2}, !{!"llvm.loop.unroll.followup_unrolled", !6}}
!6 = !{!"llvm.loop.mustprogress"}
