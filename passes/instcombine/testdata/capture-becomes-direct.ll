; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s

@shared = global ptr null

declare ptr @find(ptr) memory(none) nounwind willreturn
declare void @other()
declare void @use(i32, i32)

; The indirect call is the first capture when %before is looked at. It then becomes direct and sinks past
; the store to @shared, which must count from there on.
; CHECK-LABEL: @first_capture_sinks(
; CHECK: %after = load i32, ptr %slot
; CHECK: call void @use(i32 1, i32 %after)
; CHECK: then:
; CHECK-NEXT: %found = call ptr @find(
define ptr @first_capture_sinks(ptr %hook, i1 %c) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @other()
  %before = load i32, ptr %slot
  store ptr @find, ptr %hook
  %callee = load ptr, ptr %hook
  %found = call ptr %callee(ptr %slot)
  store ptr %slot, ptr @shared
  store i32 2, ptr %slot
  call void @other()
  %after = load i32, ptr %slot
  call void @use(i32 %before, i32 %after)
  br i1 %c, label %then, label %else
then:
  ret ptr %found
else:
  ret ptr null
}
