; RUN: ir-opt -passes='print<lazy-value-info>' -disable-output %s 2>&1 | FileCheck %s

; CHECK:      Ranges in @f:
; CHECK-NEXT:   %x is [10,0) in: ret i8 %x
; CHECK-NEXT:   %x is [0,10) in: %next = add i8 %x, 5
; CHECK-NEXT:   %next is [5,15) in: ret i8 %next

define i8 @f(i8 %x) {
  %small = icmp ult i8 %x, 10
  br i1 %small, label %then, label %else
then:
  %next = add i8 %x, 5
  ret i8 %next
else:
  ret i8 %x
}
