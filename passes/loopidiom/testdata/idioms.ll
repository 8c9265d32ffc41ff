; RUN: ir-opt -passes=loop-idiom -verify-each -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare void @may_not_return() memory(none) nounwind

; CHECK-LABEL: @fills(
; CHECK:         [[BYTES:%.*]] = shl i64 %n, 2
; CHECK-NEXT:    @llvm.memset.p0.i64(ptr align 4 %p, i8 -1, i64 [[BYTES]], i1 false)
; CHECK-NOT:     store
; CHECK:         ret void
define void @fills(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %i
  store i32 -1, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @fills_fields(
; CHECK:         [[BYTES:%.*]] = shl i64 %n, 3
; CHECK-NEXT:    @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 [[BYTES]], i1 false)
; CHECK-NOT:     store
; CHECK:         ret void
define void @fills_fields(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %x = getelementptr [2 x i32], ptr %p, i64 %i
  %y = getelementptr i8, ptr %x, i64 4
  store i32 0, ptr %y
  store i32 0, ptr %x
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @fills_downwards(
; CHECK:         [[DOWN:%.*]] = sub i64 1, %n
; CHECK-NEXT:    [[LOW:%.*]] = getelementptr i8, ptr %p, i64 [[DOWN]]
; CHECK-NEXT:    @llvm.memset.p0.i64(ptr align 1 [[LOW]], i8 %byte, i64 %n, i1 false)
define void @fills_downwards(ptr %p, i8 %byte, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %down = sub i64 0, %i
  %to = getelementptr i8, ptr %p, i64 %down
  store i8 %byte, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @copies(
; CHECK:         @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q,
; CHECK-NOT:     store
; CHECK:         ret void
define void @copies(ptr noalias %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %i
  %from = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @reads_ahead(
; CHECK:         @llvm.memmove.p0.p0.i64(ptr align 4 %p,
; CHECK-NOT:     store
; CHECK:         ret void
define void @reads_ahead(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %i
  %from = getelementptr i32, ptr %p, i64 %j
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; This spreads the first element, which memmove would not.
; CHECK-LABEL: @reads_behind(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @reads_behind(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %j
  %from = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @may_overlap(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @may_overlap(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %i
  %from = getelementptr i32, ptr %q, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @leaves_gaps(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @leaves_gaps(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %i
  store i16 0, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @unequal_bytes(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @unequal_bytes(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @is_watched(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @is_watched(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %i
  %seen = load i32, ptr %q
  store i32 0, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @may_stop(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @may_stop(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %to
  call void @may_not_return()
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @volatile(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %i
  store volatile i32 0, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @freestanding(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @freestanding(ptr %p, i64 %n) "no-builtins" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
