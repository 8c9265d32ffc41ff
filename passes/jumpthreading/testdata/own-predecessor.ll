; Folding the first branch cuts off the loops, and what is left of them is a block that is its own predecessor.
; RUN: ir-opt -passes=jump-threading -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @cut_off(
; CHECK-NOT:     phi
; CHECK:         ret void
define void @cut_off() {
  br i1 true, label %done, label %outer
done:
  ret void
outer:
  br label %inner
inner:
  %first = phi i1 [ true, %outer ], [ false, %inner ]
  br i1 %first, label %inner, label %outer
}
