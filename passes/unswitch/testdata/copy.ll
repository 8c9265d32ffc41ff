; RUN: ir-opt -passes='simple-loop-unswitch<nontrivial>' -verify-each -S %s | FileCheck %s
; RUN: ir-opt -passes='simple-loop-unswitch<nontrivial>' -unswitch-threshold=1 -S %s | FileCheck %s --check-prefix=SMALL

; SMALL-NOT: loop.us

declare i1 @more()
declare void @work(i32)

; The first call may not return, so the condition is frozen.
define void @branch(i1 %c) {
; CHECK-LABEL: define void @branch(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[C_FR:%.*]] = freeze i1 [[C]]
; CHECK-NEXT:    br i1 [[C_FR]], label %[[LOOP_US_PREHEADER:.*]], label %[[LOOP_PREHEADER:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP_US_PREHEADER]]:
; CHECK-NEXT:    br label %[[LOOP_US:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP_US]]:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br label %[[THEN_US:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN_US]]:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    br label %[[LATCH_US:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH_US]]:
; CHECK-NEXT:    [[MORE_US:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE_US]], label %[[LOOP_US]], label %[[EXIT_LOOPEXIT1:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP_PREHEADER]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT_LOOPEXIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT_LOOPEXIT]]:
; CHECK-NEXT:    br label %[[EXIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT_LOOPEXIT1]]:
; CHECK-NEXT:    br label %[[EXIT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
; SMALL-LABEL: define void @branch(
; SMALL-SAME: i1 [[C:%.*]]) {
; SMALL-NEXT:  [[ENTRY:.*]]:
; SMALL-NEXT:    br label %[[LOOP:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[LOOP]]:
; SMALL-NEXT:    call void @work(i32 0)
; SMALL-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[LATCH:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[THEN]]:
; SMALL-NEXT:    call void @work(i32 1)
; SMALL-NEXT:    br label %[[LATCH]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[LATCH]]:
; SMALL-NEXT:    [[MORE:%.*]] = call i1 @more()
; SMALL-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[EXIT]]:
; SMALL-NEXT:    ret void
; SMALL-NEXT:  }
;
entry:
  br label %loop
loop:
  call void @work(i32 0)
  br i1 %c, label %then, label %latch
then:
  call void @work(i32 1)
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @select(i1 noundef %c) {
; CHECK-LABEL: define void @select(
; CHECK-SAME: i1 noundef [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[LOOP_US_PREHEADER:.*]], label %[[LOOP_PREHEADER:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP_US_PREHEADER]]:
; CHECK-NEXT:    br label %[[LOOP_US:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP_US]]:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    br label %[[LATCH_US:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH_US]]:
; CHECK-NEXT:    [[MORE_US:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE_US]], label %[[LOOP_US]], label %[[EXIT_LOOPEXIT1:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP_PREHEADER]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    call void @work(i32 2)
; CHECK-NEXT:    br label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT_LOOPEXIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT_LOOPEXIT]]:
; CHECK-NEXT:    br label %[[EXIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT_LOOPEXIT1]]:
; CHECK-NEXT:    br label %[[EXIT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
; SMALL-LABEL: define void @select(
; SMALL-SAME: i1 noundef [[C:%.*]]) {
; SMALL-NEXT:  [[ENTRY:.*]]:
; SMALL-NEXT:    br label %[[LOOP:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[LOOP]]:
; SMALL-NEXT:    [[V:%.*]] = select i1 [[C]], i32 1, i32 2
; SMALL-NEXT:    call void @work(i32 [[V]])
; SMALL-NEXT:    br label %[[LATCH:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[LATCH]]:
; SMALL-NEXT:    [[MORE:%.*]] = call i1 @more()
; SMALL-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[EXIT]]:
; SMALL-NEXT:    ret void
; SMALL-NEXT:  }
;
entry:
  br label %loop
loop:
  %v = select i1 %c, i32 1, i32 2
  call void @work(i32 %v)
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @keep_convergent(i1 %c) {
; CHECK-LABEL: define void @keep_convergent(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    call void @work(i32 1) #[[ATTR1:[0-9]+]]
; CHECK-NEXT:    br label %[[LATCH]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
; SMALL-LABEL: define void @keep_convergent(
; SMALL-SAME: i1 [[C:%.*]]) {
; SMALL-NEXT:  [[ENTRY:.*]]:
; SMALL-NEXT:    br label %[[LOOP:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[LOOP]]:
; SMALL-NEXT:    call void @work(i32 0)
; SMALL-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[LATCH:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[THEN]]:
; SMALL-NEXT:    call void @work(i32 1) #[[ATTR1:[0-9]+]]
; SMALL-NEXT:    br label %[[LATCH]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[LATCH]]:
; SMALL-NEXT:    [[MORE:%.*]] = call i1 @more()
; SMALL-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[EXIT]]:
; SMALL-NEXT:    ret void
; SMALL-NEXT:  }
;
entry:
  br label %loop
loop:
  call void @work(i32 0)
  br i1 %c, label %then, label %latch
then:
  call void @work(i32 1) convergent
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @keep_noduplicate(i1 %c) {
; CHECK-LABEL: define void @keep_noduplicate(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    call void @work(i32 1) #[[ATTR2:[0-9]+]]
; CHECK-NEXT:    br label %[[LATCH]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
; SMALL-LABEL: define void @keep_noduplicate(
; SMALL-SAME: i1 [[C:%.*]]) {
; SMALL-NEXT:  [[ENTRY:.*]]:
; SMALL-NEXT:    br label %[[LOOP:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[LOOP]]:
; SMALL-NEXT:    call void @work(i32 0)
; SMALL-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[LATCH:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[THEN]]:
; SMALL-NEXT:    call void @work(i32 1) #[[ATTR2:[0-9]+]]
; SMALL-NEXT:    br label %[[LATCH]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[LATCH]]:
; SMALL-NEXT:    [[MORE:%.*]] = call i1 @more()
; SMALL-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[EXIT]]:
; SMALL-NEXT:    ret void
; SMALL-NEXT:  }
;
entry:
  br label %loop
loop:
  call void @work(i32 0)
  br i1 %c, label %then, label %latch
then:
  call void @work(i32 1) noduplicate
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @keep_small(i1 %c) optsize {
; CHECK-LABEL: define void @keep_small(
; CHECK-SAME: i1 [[C:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    br label %[[LATCH]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    [[MORE:%.*]] = call i1 @more()
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[EXIT]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
; SMALL-LABEL: define void @keep_small(
; SMALL-SAME: i1 [[C:%.*]]) #[[ATTR0:[0-9]+]] {
; SMALL-NEXT:  [[ENTRY:.*]]:
; SMALL-NEXT:    br label %[[LOOP:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[LOOP]]:
; SMALL-NEXT:    call void @work(i32 0)
; SMALL-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[LATCH:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[THEN]]:
; SMALL-NEXT:    call void @work(i32 1)
; SMALL-NEXT:    br label %[[LATCH]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[LATCH]]:
; SMALL-NEXT:    [[MORE:%.*]] = call i1 @more()
; SMALL-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[EXIT:.*]]
; SMALL-EMPTY:
; SMALL-NEXT:  [[EXIT]]:
; SMALL-NEXT:    ret void
; SMALL-NEXT:  }
;
entry:
  br label %loop
loop:
  call void @work(i32 0)
  br i1 %c, label %then, label %latch
then:
  call void @work(i32 1)
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
