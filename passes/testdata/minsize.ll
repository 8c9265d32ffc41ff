; A level for speed leaves the loops of a minsize function as they are. A level for size does not.
; RUN: ir-opt -O2 -S %s | FileCheck %s --check-prefixes=CHECK,KEPT
; RUN: ir-opt -Oz -S %s | FileCheck %s --check-prefixes=CHECK,MOVED

declare void @use(i32)

; CHECK-LABEL: @ordinary(
; CHECK:         mul
; CHECK:       loop:
define void @ordinary(i32 %x) {
  br label %loop
loop:
  %square = mul i32 %x, %x
  call void @use(i32 %square)
  br label %loop
}

; CHECK-LABEL: @small(
; MOVED:         mul
; CHECK:       loop:
; KEPT-NEXT:     mul
define void @small(i32 %x) minsize {
  br label %loop
loop:
  %square = mul i32 %x, %x
  call void @use(i32 %square)
  br label %loop
}
