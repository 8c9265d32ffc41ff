; RUN: ir-opt -S -verify-each -passes=instcombine %s | FileCheck %s

declare void @run()
declare void @keep(ptr)

; The ptrtoint is the first capture only until it sinks.
; CHECK-LABEL: @cast(
; CHECK:        call void @keep
; CHECK:        %y = load i32, ptr %slot
define i64 @cast(i1 %c, ptr %out) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @run()
  %x = load i32, ptr %slot
  store i32 %x, ptr %out
  %i = ptrtoint ptr %slot to i64
  call void @keep(ptr %slot)
  store i32 2, ptr %slot
  call void @run()
  %y = load i32, ptr %slot
  store i32 %y, ptr %out
  br i1 %c, label %address, label %zero
address:
  ret i64 %i
zero:
  ret i64 0
}
