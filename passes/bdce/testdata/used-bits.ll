; Bits that reach a result by a carry, a sign, a shift amount or a comparison are in use.
; RUN: ir-opt -passes=bdce -S %s | FileCheck %s

define i32 @carry(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @carry(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[ODD:%.*]] = or i32 [[X]], 1
; CHECK-NEXT:    [[SUM:%.*]] = add i32 [[ODD]], [[Y]]
; CHECK-NEXT:    [[HIGH:%.*]] = and i32 [[SUM]], 256
; CHECK-NEXT:    ret i32 [[HIGH]]
; CHECK-NEXT:  }
;
  %odd = or i32 %x, 1
  %sum = add i32 %odd, %y
  %high = and i32 %sum, 256
  ret i32 %high
}

define i32 @sign_shifted_in(i32 %x) {
; CHECK-LABEL: define i32 @sign_shifted_in(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[NEGATIVE:%.*]] = or i32 [[X]], -2147483648
; CHECK-NEXT:    [[SHIFTED:%.*]] = ashr i32 [[NEGATIVE]], 24
; CHECK-NEXT:    [[HIGH:%.*]] = and i32 [[SHIFTED]], 65280
; CHECK-NEXT:    ret i32 [[HIGH]]
; CHECK-NEXT:  }
;
  %negative = or i32 %x, -2147483648
  %shifted = ashr i32 %negative, 24
  %high = and i32 %shifted, 65280
  ret i32 %high
}

define i32 @sign_extended(i8 %x) {
; CHECK-LABEL: define i32 @sign_extended(
; CHECK-SAME: i8 [[X:%.*]]) {
; CHECK-NEXT:    [[WIDE:%.*]] = sext i8 [[X]] to i32
; CHECK-NEXT:    [[NINTH:%.*]] = and i32 [[WIDE]], 256
; CHECK-NEXT:    ret i32 [[NINTH]]
; CHECK-NEXT:  }
;
  %wide = sext i8 %x to i32
  %ninth = and i32 %wide, 256
  ret i32 %ninth
}

define i8 @amount(i32 %x, i32 %n) {
; CHECK-LABEL: define i8 @amount(
; CHECK-SAME: i32 [[X:%.*]], i32 [[N:%.*]]) {
; CHECK-NEXT:    [[SMALL:%.*]] = and i32 [[N]], 31
; CHECK-NEXT:    [[SHIFTED:%.*]] = shl i32 [[X]], [[SMALL]]
; CHECK-NEXT:    [[LOW:%.*]] = trunc i32 [[SHIFTED]] to i8
; CHECK-NEXT:    ret i8 [[LOW]]
; CHECK-NEXT:  }
;
  %small = and i32 %n, 31
  %shifted = shl i32 %x, %small
  %low = trunc i32 %shifted to i8
  ret i8 %low
}

define i1 @compared(i32 %x) {
; CHECK-LABEL: define i1 @compared(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[MASKED:%.*]] = and i32 [[X]], 255
; CHECK-NEXT:    [[ZERO:%.*]] = icmp eq i32 [[MASKED]], 0
; CHECK-NEXT:    ret i1 [[ZERO]]
; CHECK-NEXT:  }
;
  %masked = and i32 %x, 255
  %zero = icmp eq i32 %masked, 0
  ret i1 %zero
}
