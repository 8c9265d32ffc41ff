; RUN: ir-opt -passes=simple-loop-unswitch -verify-each -S %s | FileCheck %s

declare i1 @more()
declare void @work(i32)
declare i1 @vote() convergent memory(none) nounwind willreturn

define void @exit(i1 %c) {
; CHECK-LABEL: define void @exit(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[EXIT:.*]], label %[[ENTRY_SPLIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ENTRY_SPLIT]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    br label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT_LOOPEXIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT_LOOPEXIT]]:
; CHECK-NEXT:    br label %[[EXIT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  br i1 %c, label %exit, label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The loop may not have branched on %c, so it is frozen.
define void @operand(i1 %c, ptr %p) {
; CHECK-LABEL: define void @operand(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[C_FR:%.*]] = freeze i1 [[C]]
; CHECK-NEXT:    br i1 [[C_FR]], label %[[EXIT:.*]], label %[[ENTRY_SPLIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ENTRY_SPLIT]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    [[V:%.*]] = load i1, ptr [[P]], align 1
; CHECK-NEXT:    br i1 [[V]], label %[[EXIT_LOOPEXIT:.*]], label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT_LOOPEXIT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT_LOOPEXIT]]:
; CHECK-NEXT:    br label %[[EXIT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  %v = load i1, ptr %p
  %either = select i1 %v, i1 true, i1 %c
  br i1 %either, label %exit, label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @cases(i32 %x) {
; CHECK-LABEL: define void @cases(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    switch i32 [[X]], label %[[EXIT:.*]] [
; CHECK-NEXT:      i32 0, label %[[ENTRY_SPLIT:.*]]
; CHECK-NEXT:      i32 1, label %[[EXIT]]
; CHECK-NEXT:      i32 2, label %[[ENTRY_SPLIT]]
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ENTRY_SPLIT]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    switch i32 [[X]], label %[[LATCH:.*]] [
; CHECK-NEXT:      i32 0, label %[[LATCH]]
; CHECK-NEXT:      i32 2, label %[[TWO:.*]]
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  [[TWO]]:
; CHECK-NEXT:    call void @work(i32 2)
; CHECK-NEXT:    br label %[[LATCH]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT_LOOPEXIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT_LOOPEXIT]]:
; CHECK-NEXT:    br label %[[EXIT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  switch i32 %x, label %exit [ i32 0, label %latch
    i32 1, label %exit
    i32 2, label %two ]
two:
  call void @work(i32 2)
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @keep_after_effect(i1 %c) {
; CHECK-LABEL: define void @keep_after_effect(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br i1 [[C]], label %[[EXIT:.*]], label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  call void @work(i32 0)
  br i1 %c, label %exit, label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @keep_after_convergent(i1 %c) {
; CHECK-LABEL: define void @keep_after_convergent(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    [[V:%.*]] = call i1 @vote()
; CHECK-NEXT:    br i1 [[C]], label %[[EXIT:.*]], label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  %v = call i1 @vote()
  br i1 %c, label %exit, label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @keep_if_both_are_needed(i1 %c, ptr %p) {
; CHECK-LABEL: define void @keep_if_both_are_needed(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    [[V:%.*]] = load i1, ptr [[P]], align 1
; CHECK-NEXT:    [[BOTH:%.*]] = and i1 [[V]], [[C]]
; CHECK-NEXT:    br i1 [[BOTH]], label %[[EXIT:.*]], label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  %v = load i1, ptr %p
  %both = and i1 %v, %c
  br i1 %both, label %exit, label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @keep_if_a_value_leaves(i1 %c, ptr %p) {
; CHECK-LABEL: define void @keep_if_a_value_leaves(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    [[V:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    br i1 [[C]], label %[[EXIT:.*]], label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    [[V_LCSSA:%.*]] = phi i32 [ [[V]], %[[LATCH]] ], [ [[V]], %[[LOOP]] ]
; CHECK-NEXT:    call void @work(i32 [[V_LCSSA]])
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  %v = load i32, ptr %p
  br i1 %c, label %exit, label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  call void @work(i32 %v)
  ret void
}
