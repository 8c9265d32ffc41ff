; RUN: ir-opt -passes=loop-unroll-full -verify-each -S %s | FileCheck %s
; RUN: ir-opt -passes=loop-unroll-full -pass-remarks=unroll -pass-remarks-missed=unroll -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=WHY
; RUN: ir-opt -passes=loop-unroll-full -disable-loop-unrolling -S %s | FileCheck %s --check-prefix=DISABLED
; DISABLED-LABEL: @three(
; DISABLED:         store volatile i32 %i, ptr %p
; DISABLED:       {{^}}exit:

@table = constant [10 x i32] [i32 2, i32 3, i32 5, i32 7, i32 11, i32 13, i32 17, i32 19, i32 23, i32 29]

declare void @once() noduplicate
declare void @barrier() convergent

; CHECK-LABEL: @three(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    store volatile i32 0, ptr %p
; CHECK-NEXT:    store volatile i32 1, ptr %p
; CHECK-NEXT:    store volatile i32 2, ptr %p
; CHECK-NOT:     br i1
; CHECK:         ret i32
; WHY:         completely unrolled loop with 3 iterations
define i32 @three(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; CHECK-LABEL: @too_long(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: it would be too large
define i32 @too_long(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 200
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; CHECK-LABEL: @unknown(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: its trip count is not a small constant
define i32 @unknown(ptr %p, i32 %n) {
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
  %more = icmp ne i32 %j, 8
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; CHECK-LABEL: @unique(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: it contains an instruction that cannot be duplicated
define i32 @unique(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  call void @once()
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; CHECK-LABEL: @convergent(
; CHECK-COUNT-3: call void @barrier()
define i32 @convergent(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  call void @barrier()
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; This is over the threshold until the table is looked up.
; CHECK-LABEL: @mostly_folds(
; CHECK-COUNT-10: store volatile i32 {{[0-9]+}},
define i32 @mostly_folds(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %at = getelementptr i32, ptr @table, i32 %i
  %x0 = load i32, ptr %at
  %x1 = mul i32 %x0, 3
  %x2 = xor i32 %x1, 4
  %x3 = mul i32 %x2, 5
  %x4 = xor i32 %x3, 6
  %x5 = mul i32 %x4, 7
  %x6 = xor i32 %x5, 8
  %x7 = mul i32 %x6, 9
  %x8 = xor i32 %x7, 10
  %x9 = mul i32 %x8, 11
  %x10 = xor i32 %x9, 12
  %x11 = mul i32 %x10, 13
  %x12 = xor i32 %x11, 14
  store volatile i32 %x12, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 10
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; The inner loop gets its trip count from the outer one.
; CHECK-LABEL: @triangle(
; CHECK-COUNT-6: store volatile
; CHECK-NOT:     br i1
; CHECK:         ret void
define void @triangle(ptr %p) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  br label %inner
inner:
  %k = phi i32 [ 0, %outer ], [ %l, %inner ]
  store volatile i32 %k, ptr %p
  %l = add i32 %k, 1
  %again = icmp ne i32 %k, %i
  br i1 %again, label %inner, label %latch
latch:
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 3
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

; CHECK-LABEL: @search(
; CHECK-COUNT-3: br i1 %found
; CHECK:         phi i32 {{.*}}[ -1,
define i32 @search(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %found = load volatile i1, ptr %p
  br i1 %found, label %exit, label %latch
latch:
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, 3
  br i1 %more, label %loop, label %exit
exit:
  %where = phi i32 [ %i, %loop ], [ -1, %latch ]
  ret i32 %where
}
