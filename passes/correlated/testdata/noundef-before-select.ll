; A select does not hide poison from a call that must not return it.
; RUN: ir-opt -passes=correlated-propagation -S %s | FileCheck %s

; CHECK-LABEL: @operand_of_call(
; CHECK: add i8 %x, 1
define i8 @operand_of_call(i8 noundef %x, i8 %y) {
  %next = add i8 %x, 1
  %least = call noundef i8 @llvm.umin.i8(i8 %next, i8 %y)
  %small = icmp ult i8 %x, 100
  %r = select i1 %small, i8 %least, i8 0
  ret i8 %r
}

; CHECK-LABEL: @call_itself(
; CHECK: @llvm.abs.i8(i8 %x, i1 false)
define i8 @call_itself(i8 noundef %x) {
  %magnitude = call noundef i8 @llvm.abs.i8(i8 %x, i1 false)
  %fits = icmp ne i8 %x, -128
  %r = select i1 %fits, i8 %magnitude, i8 0
  ret i8 %r
}
