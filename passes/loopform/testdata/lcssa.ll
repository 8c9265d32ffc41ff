; RUN: ir-opt -S -verify-each -passes=lcssa %s | FileCheck %s

declare i1 @more()

; CHECK-LABEL: @leaves_two_loops(
; CHECK:      latch:
; CHECK-NEXT:   [[INNER:%.+]] = phi i1 [ %a, %inner ]
; CHECK:      exit:
; CHECK-NEXT:   [[OUTER:%.+]] = phi i1 [ [[INNER]], %latch ]
; CHECK-NEXT:   ret i1 [[OUTER]]
define i1 @leaves_two_loops() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %a = call i1 @more()
  br i1 %a, label %inner, label %latch
latch:
  %b = call i1 @more()
  br i1 %b, label %outer, label %exit
exit:
  ret i1 %a
}
