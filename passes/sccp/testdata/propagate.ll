; RUN: ir-opt -passes=sccp -S %s | FileCheck %s
; RUN: ir-opt -passes=sccp -stats -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS

; STATS-DAG: 1 sccp {{ *}}- blocks removed
; STATS-DAG: sccp {{ *}}- instructions strengthened
; STATS-DAG: sccp {{ *}}- values replaced by constants

; The value is constant only because the branch is never taken, and the other way round.
define i32 @optimistic(i1 %again) {
; CHECK-LABEL: define i32 @optimistic(
; CHECK-SAME: i1 [[AGAIN:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    br label %[[LATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LATCH]]:
; CHECK-NEXT:    br i1 [[AGAIN]], label %[[LOOP]], label %[[DONE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[DONE]]:
; CHECK-NEXT:    ret i32 1
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %changed = icmp ne i32 %x, 1
  br i1 %changed, label %reset, label %latch
reset:
  br label %latch
latch:
  %y = phi i32 [ %x, %loop ], [ 2, %reset ]
  br i1 %again, label %loop, label %done
done:
  ret i32 %y
}

define i1 @ranges(i1 %c, ptr %p) {
; CHECK-LABEL: define i1 @ranges(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:    [[X:%.*]] = select i1 [[C]], i32 3, i32 9
; CHECK-NEXT:    [[WIDE:%.*]] = zext nneg i32 [[X]] to i64
; CHECK-NEXT:    [[NEXT:%.*]] = add nuw nsw i64 [[WIDE]], 1
; CHECK-NEXT:    store i64 [[NEXT]], ptr [[P]], align 4
; CHECK-NEXT:    ret i1 true
; CHECK-NEXT:  }
;
  %x = select i1 %c, i32 3, i32 9
  %wide = sext i32 %x to i64
  %next = add i64 %wide, 1
  store i64 %next, ptr %p
  %small = icmp ult i64 %next, 11
  ret i1 %small
}

define i32 @member(i32 %x) {
; CHECK-LABEL: define i32 @member(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[BOTH:%.*]] = insertvalue { i32, i32 } { i32 7, i32 poison }, i32 [[X]], 1
; CHECK-NEXT:    ret i32 7
; CHECK-NEXT:  }
;
  %first = insertvalue { i32, i32 } poison, i32 7, 0
  %both = insertvalue { i32, i32 } %first, i32 %x, 1
  %r = extractvalue { i32, i32 } %both, 0
  ret i32 %r
}

define i32 @varies(i1 %again) {
; CHECK-LABEL: define i32 @varies(
; CHECK-SAME: i1 [[AGAIN:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    [[I:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[NEXT:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[NEXT]] = add i32 [[I]], 1
; CHECK-NEXT:    br i1 [[AGAIN]], label %[[LOOP]], label %[[DONE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[DONE]]:
; CHECK-NEXT:    ret i32 [[I]]
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  br i1 %again, label %loop, label %done
done:
  ret i32 %i
}
