; With the parameter shallow a pass does what one instruction and its operands show, and searches no further.
; RUN: ir-opt -passes=early-cse -S %s | FileCheck %s --check-prefixes=CHECK,DEEP
; RUN: ir-opt -passes=gvn -S %s | FileCheck %s --check-prefixes=CHECK,DEEP
; RUN: ir-opt -passes='early-cse<shallow>' -S %s | FileCheck %s --check-prefixes=CHECK,SHALLOW
; RUN: ir-opt -passes='gvn<shallow>' -S %s | FileCheck %s --check-prefixes=CHECK,SHALLOW
; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s --check-prefix=RANGES
; RUN: ir-opt -passes='instcombine<shallow>' -S %s | FileCheck %s --check-prefix=BITS

; CHECK-LABEL: @near(
; CHECK:         ret i1 true
define i1 @near(i8 %x) {
  %wide = zext i8 %x to i32
  %small = icmp ult i32 %wide, 256
  ret i1 %small
}

; CHECK-LABEL: @far(
; DEEP:          ret i1 true
; SHALLOW:       ret i1 %small
define i1 @far(i8 %x) {
  %wide = zext i8 %x to i32
  %more = add i32 %wide, 3
  %small = icmp ult i32 %more, 1000
  ret i1 %small
}

; RANGES: add nuw i8 %x, 1
; BITS:   add i8 %x, 1
define i8 @next(i8 range(i8 0, 200) %x) {
  %next = add i8 %x, 1
  ret i8 %next
}
