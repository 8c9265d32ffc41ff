; RUN: ir-opt -passes=loop-unroll -verify-each -S %s | FileCheck %s
; RUN: ir-opt -passes=loop-unroll -pass-remarks=unroll -pass-remarks-missed=unroll -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=WHY

target triple = "x86_64-unknown-linux-gnu"

declare void @work()

; CHECK-LABEL: @divisible(
; CHECK-COUNT-5: store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 {{.*}} !llvm.loop
; CHECK-NOT:     br i1
; WHY:         unrolled loop by a factor of 5{{$}}
define i32 @divisible(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 125
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; CHECK-LABEL: @multiple(
; CHECK-COUNT-4: store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1
; CHECK-NOT:     br i1
; WHY:         unrolled loop by a factor of 4{{$}}
define i32 @multiple(ptr %p, i32 %n) {
entry:
  %m = shl i32 %n, 2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %m
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; CHECK-LABEL: @remainder(
; CHECK:         [[COUNT:%.*]] = freeze i32
; CHECK-NEXT:    %rounds = udiv i32 [[COUNT]], 4
; CHECK-COUNT-4: store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 {{.*}} label %remainder
; CHECK:       remainder:
; CHECK:         store volatile
; WHY:         unrolled loop by a factor of 4 with run-time trip count
define i32 @remainder(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; CHECK-LABEL: @bounded(
; CHECK-COUNT-4: store volatile i32 {{[0-3]}},
; WHY:         completely unrolled loop with 4 iterations
define i32 @bounded(ptr %p, i32 %n) {
entry:
  %low = and i32 %n, 3
  %m = add i32 %low, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %m
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; CHECK-LABEL: @calls(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: repeating its body would not pay
define i32 @calls(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  call void @work()
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; CHECK-LABEL: @for_size(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: the function is optimized for size
define i32 @for_size(ptr %p, i32 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; CHECK-LABEL: @convergent(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: threads would no longer meet
define i32 @convergent(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  call void @llvm.donothing() convergent
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}
