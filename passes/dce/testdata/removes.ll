; RUN: ir-opt -S -verify-each -passes=dce %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare i32 @pure(i32) memory(none) nounwind willreturn
declare ptr @malloc(i64)
declare void @free(ptr)

; CHECK-LABEL: @chain(
; CHECK-NEXT:    ret void
define void @chain(i32 %x, ptr %p) {
  %a = load i32, ptr %p
  %b = sdiv i32 %x, %a
  %c = call i32 @pure(i32 %b)
  ret void
}

; CHECK-LABEL: @idle_calls(
; CHECK-NEXT:    ret void
define void @idle_calls() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  %unused = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.assume(i1 true)
  %p = call ptr @malloc(i64 8)
  call void @free(ptr null)
  ret void
}
