; An instruction that an earlier run left alone is looked at again once an operand changes, or an
; operand's operand, also in an inlined copy.
; RUN: ir-opt -passes='function(instcombine),inline,function(instcombine<only-changed>)' -S %s | FileCheck %s

define internal i32 @scale(i32 %x, i32 %by) {
  %product = mul i32 %x, %by
  ret i32 %product
}

; CHECK-LABEL: @new_operand(
; CHECK-NEXT:    shl i32 %x, 3
define i32 @new_operand(i32 %x) {
  %r = call i32 @scale(i32 %x, i32 8)
  ret i32 %r
}

define internal i32 @shift(i32 %x, i32 %by) {
  %shifted = shl i32 %x, %by
  %low = and i32 %shifted, 3
  ret i32 %low
}

; CHECK-LABEL: @new_operand_of_operand(
; CHECK-NEXT:    ret i32 0
define i32 @new_operand_of_operand(i32 %x) {
  %r = call i32 @shift(i32 %x, i32 2)
  ret i32 %r
}
