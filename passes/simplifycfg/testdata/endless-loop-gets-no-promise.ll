; In C, "for (;;) do … while (x);" may run forever, though the inner loop may not.
; RUN: ir-opt -passes=simplifycfg -verify-each -S %s | FileCheck %s

declare i1 @test() nounwind willreturn memory(read)

; The branch that comes to close both loops keeps only its other properties.
; CHECK-LABEL: @in_endless_loop(
; CHECK:         br i1 %x, label %inner, label %outer, !llvm.loop [[WEAKER:![0-9]+]]
define void @in_endless_loop() {
entry:
  br label %outer
outer:
  %done = call i1 @test()
  br i1 %done, label %exit, label %inner
inner:
  %x = call i1 @test()
  br i1 %x, label %inner, label %latch, !llvm.loop !0
latch:
  br label %outer
exit:
  ret void
}

; The outer loop's edge is led past its header, so that the loops are one.
; CHECK-LABEL: @threaded(
; CHECK-NOT:     !llvm.loop
define void @threaded(i1 %done) {
entry:
  br i1 %done, label %exit, label %outer
outer:
  br i1 %done, label %exit, label %inner
inner:
  %x = call i1 @test()
  br i1 %x, label %inner, label %outer.latch, !llvm.loop !4
outer.latch:
  br i1 %done, label %exit, label %outer
exit:
  ret void
}

; CHECK-LABEL: @before_endless_loop(
; CHECK:         br i1 %x, label %first, label %second, !llvm.loop [[SAME:![0-9]+]]
define void @before_endless_loop() {
entry:
  br label %first
first:
  %x = call i1 @test()
  br i1 %x, label %first, label %between, !llvm.loop !3
between:
  br label %second
second:
  %y = call i1 @test()
  br i1 %y, label %second, label %exit
exit:
  ret void
}

; CHECK-DAG: [[WEAKER]] = distinct !{[[WEAKER]], [[UNROLL:![0-9]+]]}
; CHECK-DAG: [[UNROLL]] = !{!"llvm.loop.unroll.disable"}
; CHECK-DAG: [[SAME]] = distinct !{[[SAME]], [[PROGRESS:![0-9]+]]}
; CHECK-DAG: [[PROGRESS]] = !{!"llvm.loop.mustprogress"}
!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"llvm.loop.unroll.disable"}
!3 = distinct !{!3, !1}
!4 = distinct !{!4, !1}
