; RUN: ir-opt -passes=indvars -verify-each -S %s | FileCheck %s

target datalayout = "n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare void @use(...)

; CHECK-LABEL: @widens(
; CHECK:       loop:
; CHECK-NEXT:    %i.wide = phi i64
; CHECK-NEXT:    getelementptr i32, ptr %p, i64 %i.wide
; CHECK:         %exitcond = icmp ne i64 %j.wide,
define void @widens(ptr %p, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %index = sext i32 %i to i64
  %at = getelementptr i32, ptr %p, i64 %index
  store i32 1, ptr %at
  %j = add nsw i32 %i, 1
  %more = icmp slt i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @wrapping_counter_stays_narrow(
; CHECK:         %i = phi i8
; CHECK-NEXT:    sext i8 %i to i64
define void @wrapping_counter_stays_narrow(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %index = sext i8 %i to i64
  call void (...) @use(i64 %index)
  %j = add i8 %i, 1
  %more = icmp ne i8 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @users(
; CHECK:         %half = udiv i32 %i, 2
; CHECK:         @use(i1 true, i1 %sometimes, i32 %half, i32 %i, i1 false)
; CHECK-NEXT:    %j = add nuw nsw i32 %i, 1
define void @users() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %always = icmp slt i32 %i, 100
  %sometimes = icmp slt i32 %i, 99
  %half = sdiv i32 %i, 2
  %same = urem i32 %i, 100
  %checked = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %i, i32 7)
  %overflows = extractvalue { i32, i1 } %checked, 1
  call void (...) @use(i1 %always, i1 %sometimes, i32 %half, i32 %same, i1 %overflows)
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The counter that is kept must not be poison where the other was not.
; CHECK-LABEL: @merges(
; CHECK:         @use(i32 %i, i32 %i)
; CHECK-NEXT:    %j = add i32 %i, 1
; CHECK-NEXT:    br i1
define void @merges(i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %k = phi i32 [ 0, %entry ], [ %l, %loop ]
  call void (...) @use(i32 %i, i32 %k)
  %j = add nsw i32 %i, 1
  %l = add i32 %k, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @final_value(
; CHECK:         [[SUM:%.*]] = mul i32 %n, 3
; CHECK:         ret i32 [[SUM]]
define i32 @final_value(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %sum, 3
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

; CHECK-LABEL: @second_exit_is_never_taken(
; CHECK:         br i1 %first, label %exit, label %latch
; CHECK:         br i1 false, label %exit, label %loop
define void @second_exit_is_never_taken(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %first = icmp eq i32 %i, %n
  br i1 %first, label %exit, label %latch
latch:
  %j = add i32 %i, 1
  %second = icmp eq i32 %i, %n
  br i1 %second, label %exit, label %loop
exit:
  ret void
}
