; RUN: ir-opt -passes=dse -verify-each -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare noalias ptr @malloc(i64)

define ptr @zeroed_unless_null(i64 %n) {
; CHECK-LABEL: define ptr @zeroed_unless_null(
; CHECK-SAME: i64 [[N:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[P:%.*]] = call ptr @calloc(i64 1, i64 [[N]])
; CHECK-NEXT:    [[FAILED:%.*]] = icmp eq ptr [[P]], null
; CHECK-NEXT:    br i1 [[FAILED]], label %[[END:.*]], label %[[ZERO:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ZERO]]:
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret ptr [[P]]
; CHECK-NEXT:  }
;
entry:
  %p = call ptr @malloc(i64 %n)
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %end, label %zero
zero:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  br label %end
end:
  ret ptr %p
}

define ptr @zeroed_in_part(i64 %n, i64 %m) {
; CHECK-LABEL: define ptr @zeroed_in_part(
; CHECK-SAME: i64 [[N:%.*]], i64 [[M:%.*]]) {
; CHECK-NEXT:    [[P:%.*]] = call ptr @malloc(i64 [[N]])
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr [[P]], i8 0, i64 [[M]], i1 false)
; CHECK-NEXT:    ret ptr [[P]]
; CHECK-NEXT:  }
;
  %p = call ptr @malloc(i64 %n)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %m, i1 false)
  ret ptr %p
}

define ptr @written_before_it_is_zeroed(i64 %n, i64 %i) {
; CHECK-LABEL: define ptr @written_before_it_is_zeroed(
; CHECK-SAME: i64 [[N:%.*]], i64 [[I:%.*]]) {
; CHECK-NEXT:    [[P:%.*]] = call ptr @malloc(i64 [[N]])
; CHECK-NEXT:    [[Q:%.*]] = getelementptr i8, ptr [[P]], i64 [[I]]
; CHECK-NEXT:    store i8 1, ptr [[Q]], align 1
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr [[P]], i8 0, i64 [[N]], i1 false)
; CHECK-NEXT:    ret ptr [[P]]
; CHECK-NEXT:  }
;
  %p = call ptr @malloc(i64 %n)
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 1, ptr %q
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret ptr %p
}

define ptr @no_builtins(i64 %n) "no-builtins" {
; CHECK-LABEL: define ptr @no_builtins(
; CHECK-SAME: i64 [[N:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:    [[P:%.*]] = call ptr @malloc(i64 [[N]])
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr [[P]], i8 0, i64 [[N]], i1 false)
; CHECK-NEXT:    ret ptr [[P]]
; CHECK-NEXT:  }
;
  %p = call ptr @malloc(i64 %n)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret ptr %p
}

define void @store_in_an_endless_loop(ptr %p) {
; CHECK-LABEL: define void @store_in_an_endless_loop(
; CHECK-SAME: ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    store i32 1, ptr [[P]], align 4
; CHECK-NEXT:    br label %[[LOOP]]
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  store i32 1, ptr %p
  br label %loop
}
