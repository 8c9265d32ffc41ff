; RUN: ir-opt -passes=reassociate -S %s | FileCheck %s

define float @strict_floats(float %x) {
; CHECK-LABEL: define float @strict_floats(
; CHECK-SAME: float [[X:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = fadd float [[X]], 1.000000e+00
; CHECK-NEXT:    [[B:%.*]] = fadd float [[A]], 2.000000e+00
; CHECK-NEXT:    ret float [[B]]
; CHECK-NEXT:  }
;
  %a = fadd float %x, 1.0
  %b = fadd float %a, 2.0
  ret float %b
}

; An infinity would not cancel.
define float @may_be_infinite(float %x, float %y) {
; CHECK-LABEL: define float @may_be_infinite(
; CHECK-SAME: float [[X:%.*]], float [[Y:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = fsub reassoc nsz float [[X]], [[X]]
; CHECK-NEXT:    [[B:%.*]] = fadd reassoc nsz float [[TMP1]], [[Y]]
; CHECK-NEXT:    ret float [[B]]
; CHECK-NEXT:  }
;
  %a = fadd reassoc nsz float %y, %x
  %b = fsub reassoc nsz float %a, %x
  ret float %b
}

define i32 @shared_part(i32 %x, ptr %p) {
; CHECK-LABEL: define i32 @shared_part(
; CHECK-SAME: i32 [[X:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = add i32 [[X]], 1
; CHECK-NEXT:    store i32 [[A]], ptr [[P]], align 4
; CHECK-NEXT:    [[B:%.*]] = add i32 [[A]], 2
; CHECK-NEXT:    ret i32 [[B]]
; CHECK-NEXT:  }
;
  %a = add i32 %x, 1
  store i32 %a, ptr %p
  %b = add i32 %a, 2
  ret i32 %b
}

define i1 @conditions_keep_their_order(i1 %a, i1 %b, i1 %c) {
; CHECK-LABEL: define i1 @conditions_keep_their_order(
; CHECK-SAME: i1 [[A:%.*]], i1 [[B:%.*]], i1 [[C:%.*]]) {
; CHECK-NEXT:    [[FIRST:%.*]] = and i1 [[C]], [[A]]
; CHECK-NEXT:    [[ALL:%.*]] = and i1 [[FIRST]], [[B]]
; CHECK-NEXT:    ret i1 [[ALL]]
; CHECK-NEXT:  }
;
  %first = and i1 %c, %a
  %all = and i1 %first, %b
  ret i1 %all
}
