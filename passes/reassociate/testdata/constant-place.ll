; A constant goes last, where instcombine wants it, unless it can join a value from an earlier block.
; RUN: ir-opt -passes=reassociate -S %s | FileCheck %s

; CHECK-LABEL: @one_block(
; CHECK:         [[SUM:%.+]] = add i32 %b, %a
; CHECK-NEXT:    add i32 [[SUM]], 7
define i32 @one_block(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %part = add i32 %a, 7
  %sum = add i32 %part, %b
  ret i32 %sum
}

; CHECK-LABEL: @invariant(
; CHECK:         [[EARLY:%.+]] = add i32 %a, 7
; CHECK-NEXT:    add i32 [[EARLY]], %b
define i32 @invariant(i32 %a, ptr %p) {
  %b = load i32, ptr %p
  %part = add i32 %a, %b
  %sum = add i32 %part, 7
  ret i32 %sum
}
