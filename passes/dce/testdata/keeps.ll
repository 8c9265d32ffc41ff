; RUN: ir-opt -S -verify-each -passes=dce %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare i32 @may_loop() memory(none) nounwind
declare i32 @may_throw() memory(none) willreturn
declare ptr @realloc(ptr, i64)
declare ptr @malloc(i64)

; CHECK-LABEL: @effects(
; CHECK-NEXT:    @may_loop
; CHECK-NEXT:    @may_throw
; CHECK-NEXT:    load volatile
; CHECK-NEXT:    load atomic
; CHECK-NEXT:    @realloc
; CHECK-NEXT:    @malloc
; CHECK-NEXT:    @llvm.assume(i1 %c)
; CHECK-NEXT:    @llvm.assume(i1 true) [ "nonnull"
define void @effects(ptr %p, i1 %c) {
  %a = call i32 @may_loop()
  %b = call i32 @may_throw()
  %v = load volatile i32, ptr %p
  %s = load atomic i32, ptr %p acquire, align 4
  %r = call ptr @realloc(ptr %p, i64 8)
  %m = call ptr @malloc(i64 8) nobuiltin
  call void @llvm.assume(i1 %c)
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret void
}
