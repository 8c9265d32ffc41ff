; What is poison or undefined in one lane says nothing of the others.
; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s

; CHECK-LABEL: @zero_lane_in_chosen_divisor(
; CHECK: udiv
define <2 x i8> @zero_lane_in_chosen_divisor(<2 x i1> %c, <2 x i8> %x) {
  %divisor = select <2 x i1> %c, <2 x i8> <i8 0, i8 2>, <2 x i8> splat (i8 1)
  %r = udiv <2 x i8> %x, %divisor
  ret <2 x i8> %r
}

; CHECK-LABEL: @zero_lane_in_compared_divisor(
; CHECK: udiv
; CHECK: select
define <2 x i8> @zero_lane_in_compared_divisor(<2 x i8> %x, <2 x i8> %y, <2 x i8> %z) {
  %c = icmp eq <2 x i8> %x, <i8 0, i8 2>
  %quotient = udiv <2 x i8> %y, %x
  %r = select <2 x i1> %c, <2 x i8> %quotient, <2 x i8> %z
  ret <2 x i8> %r
}

; CHECK-LABEL: @negation_with_poison_lane(
; CHECK: select i1 %c, <2 x i8> %negated, <2 x i8> %x
define <2 x i8> @negation_with_poison_lane(i1 %c, <2 x i8> %x, <2 x i8> %y) {
  %negated = sub <2 x i8> <i8 0, i8 poison>, %x
  %chosen = select i1 %c, <2 x i8> %negated, <2 x i8> %x
  %r = sub <2 x i8> %y, %chosen
  ret <2 x i8> %r
}

; CHECK-LABEL: @poison_from_another_lane(
; CHECK: select <2 x i1> %x
define <2 x i1> @poison_from_another_lane(<2 x i1> %x) {
  %next = shufflevector <2 x i1> %x, <2 x i1> zeroinitializer, <2 x i32> <i32 1, i32 2>
  %r = select <2 x i1> %x, <2 x i1> %next, <2 x i1> zeroinitializer
  ret <2 x i1> %r
}
