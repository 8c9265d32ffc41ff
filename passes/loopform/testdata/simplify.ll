; RUN: ir-opt -S -verify-each -passes=loop-simplify %s | FileCheck %s

declare i1 @more()

; CHECK-LABEL: @all_three(
; CHECK:      loop.preheader:
; CHECK:      loop:
; CHECK-NEXT:   phi i32 [ 0, %loop.preheader ], [ %i.ph, %loop.backedge ]
; CHECK:      loop.backedge:
; CHECK:        br label %loop, !llvm.loop
; CHECK:      exit.loopexit:
; CHECK-NOT:  dead:
define void @all_three(i1 %c) {
entry:
  br i1 %c, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ], [ 2, %body ]
  %a = call i1 @more()
  br i1 %a, label %loop, label %body, !llvm.loop !0
body:
  %b = call i1 @more()
  br i1 %b, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
dead:
  br label %body
}

; CHECK-LABEL: @shared_header(
; CHECK:      loop.outer:
; CHECK-NEXT:   %i.ph = phi i32
; CHECK:      loop:
; CHECK-NEXT:   call
; CHECK:        add i32 %i.ph, 1
define void @shared_header() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i, %loop ], [ %next, %step ]
  %a = call i1 @more()
  br i1 %a, label %loop, label %step
step:
  %next = add i32 %i, 1
  br label %loop
}

; CHECK-LABEL: @indirect_entry(
; CHECK-NOT:  preheader
define void @indirect_entry(ptr %to) {
entry:
  indirectbr ptr %to, [label %loop, label %exit]
loop:
  br label %loop
exit:
  ret void
}

!0 = distinct !{!0}
