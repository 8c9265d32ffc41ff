; RUN: ir-opt -S -verify-each -passes=dse %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare void @free(ptr)
declare void @fill(ptr initializes((0, 4)) captures(none)) nounwind

; CHECK-LABEL: @on_both_paths(
; CHECK-NEXT: store i32 0, ptr %q
; CHECK-NEXT: br
define void @on_both_paths(ptr %p, ptr %q, i1 %c) {
  store i32 0, ptr %p
  store i32 0, ptr %q
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  store i32 1, ptr %q
  ret void
right:
  store i64 2, ptr %p
  ret void
}

; CHECK-LABEL: @object_ends(
; CHECK-NOT: store
; CHECK: ret
define void @object_ends(ptr %p) {
  %slot = alloca i32
  store i32 0, ptr %slot
  call void @fill(ptr %slot)
  store i32 1, ptr %slot
  store i32 2, ptr %p
  call void @free(ptr %p)
  ret void
}

; CHECK-LABEL: @shortens(
; CHECK: @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 24,
define void @shortens(ptr %p, i64 %x) {
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 32, i1 false)
  %end = getelementptr i8, ptr %p, i64 24
  store i64 %x, ptr %end
  ret void
}

; CHECK-LABEL: @merges(
; CHECK-NEXT: store i16 513, ptr %p
; CHECK-NEXT: ret
define void @merges(ptr %p) {
  store i16 1, ptr %p
  %high = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %high
  ret void
}

; CHECK-LABEL: @stores_back(
; CHECK-NEXT: %w = load i32, ptr %q
; CHECK-NEXT: store i32 0, ptr %r
; CHECK-NEXT: store i32 %w, ptr %q
define void @stores_back(ptr noalias %p, ptr %q, ptr %r) {
  %v = load i32, ptr %p
  %w = load i32, ptr %q
  store i32 0, ptr %r
  store i32 %v, ptr %p
  store i32 %w, ptr %q
  ret void
}
