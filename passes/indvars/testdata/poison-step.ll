; RUN: ir-opt -passes=indvars -verify-each -S %s | FileCheck %s

; If %n is 0 the result is 1, even if the step is poison.
; CHECK-LABEL: @may_take_no_step(
; CHECK:         [[STEP:%.*]] = freeze i8 %step
; CHECK-NEXT:    mul i8 %n, [[STEP]]
define i8 @may_take_no_step(i8 %step, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %sum = phi i8 [ 1, %entry ], [ %next, %loop ]
  %next = add i8 %sum, %step
  %j = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %sum
}

; CHECK-LABEL: @takes_a_step(
; CHECK-NOT:     freeze
; CHECK:         mul i8 %n, %step
define i8 @takes_a_step(i8 %step, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %sum = phi i8 [ 1, %entry ], [ %next, %loop ]
  %next = add i8 %sum, %step
  %j = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %next
}

; CHECK-LABEL: @step_is_defined(
; CHECK-NOT:     freeze
; CHECK:         mul i8 %n, %step
define i8 @step_is_defined(i8 noundef %step, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %sum = phi i8 [ 1, %entry ], [ %next, %loop ]
  %next = add i8 %sum, %step
  %j = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %sum
}
