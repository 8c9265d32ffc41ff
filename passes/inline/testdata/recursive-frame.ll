; A large buffer stays out of a recursive caller's frame, where it would overflow the stack.
; RUN: ir-opt -passes=inline -S %s | FileCheck %s

declare void @use(ptr)

define void @buffer() {
  %bytes = alloca [4096 x i8]
  call void @use(ptr %bytes)
  ret void
}

; CHECK-LABEL: @once(
; CHECK-NEXT:    alloca [4096 x i8]
define void @once() {
  call void @buffer()
  ret void
}

; CHECK-LABEL: @deep(
; CHECK-NEXT:    call void @buffer()
define void @deep() {
  call void @buffer()
  call void @deep()
  ret void
}
