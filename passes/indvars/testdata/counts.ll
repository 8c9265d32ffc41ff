; RUN: ir-opt -passes='print<scalar-evolution>' -disable-output %s 2>&1 | FileCheck %s

; CHECK-LABEL: 'guarded'
; CHECK-NEXT:  Loop %loop: count %n - 1, at most 2147483646
; CHECK:         %i = {0, +, 1} nsw
; CHECK:         %at = {%p, +, 4}
define void @guarded(ptr %p, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %before, label %exit
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %j, %loop ]
  %at = getelementptr i32, ptr %p, i32 %i
  %j = add nsw i32 %i, 1
  %more = icmp slt i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: 'at_least_once'
; CHECK-NEXT:  Loop %loop: count smax(%n, 1) - 1,
define void @at_least_once(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %more = icmp slt i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; 156 * 5 is 12 modulo 256.
; CHECK-LABEL: 'wraps_to_its_limit'
; CHECK-NEXT:  Loop %loop: count 155, at most 155
define void @wraps_to_its_limit() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 5
  %more = icmp ne i8 %j, 12
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: 'may_step_over'
; CHECK-NEXT:  Loop %loop: count unknown{{$}}
define void @may_step_over(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 2
  %more = icmp ult i8 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: 'pointers'
; CHECK-NEXT:  Loop %loop: count udiv({{.*}}%end{{.*}} - 8, 8),
define void @pointers(ptr %begin, ptr %end) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %begin, %entry ], [ %q, %loop ]
  %q = getelementptr inbounds i8, ptr %p, i64 8
  %done = icmp eq ptr %q, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The second limit may be poison if the first exit is taken at once.
; CHECK-LABEL: 'two_exits'
; CHECK-NEXT:  Loop %loop: count umin(%n, freeze(%m)),
; CHECK-NEXT:    exit %loop: %n
; CHECK-NEXT:    exit %latch: %m
define void @two_exits(i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %first = icmp eq i32 %i, %n
  br i1 %first, label %exit, label %latch
latch:
  %j = add i32 %i, 1
  %second = icmp eq i32 %i, %m
  br i1 %second, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: 'shifted_out'
; CHECK-NEXT:  Loop %loop: count 7, at most 7
define void @shifted_out() {
entry:
  br label %loop
loop:
  %mask = phi i8 [ 1, %entry ], [ %next, %loop ]
  %next = shl i8 %mask, 1
  %more = icmp ne i8 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: 'frozen_poison'
; CHECK-NEXT:  Loop %loop: count unknown{{$}}
define void @frozen_poison() {
entry:
  br label %loop
loop:
  %mask = phi i8 [ 1, %entry ], [ %next, %loop ]
  %shifted = shl nuw i8 %mask, 1
  %next = freeze i8 %shifted
  %more = icmp ne i8 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
