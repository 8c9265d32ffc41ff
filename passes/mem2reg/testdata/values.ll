; RUN: ir-opt -S -verify-each -passes=mem2reg %s | FileCheck %s

; CHECK-LABEL: @nonnull(
; CHECK-NEXT:    [[C:%.*]] = icmp ne ptr %p, null
; CHECK-NEXT:    call void @llvm.assume(i1 [[C]])
; CHECK-NEXT:    ret ptr %p
define ptr @nonnull(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %v = load ptr, ptr %s, !nonnull !{}, !noundef !{}
  ret ptr %v
}

; Undef may not become a value that could be poison.
; CHECK-LABEL: @sometimes_stored(
; CHECK:         phi i32 [ undef, %entry ], [ %x, %then ]
define i32 @sometimes_stored(i1 %c, i32 %x) {
entry:
  %s = alloca i32
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %s
  br label %join
join:
  %v = load i32, ptr %s
  ret i32 %v
}
