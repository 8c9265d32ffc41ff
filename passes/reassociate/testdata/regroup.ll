; RUN: ir-opt -passes=reassociate -S %s | FileCheck %s
; RUN: ir-opt -passes=reassociate -stats -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS

; STATS: 7 reassociate {{ *}}- expressions regrouped

define i32 @constants_meet(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @constants_meet(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[X]], 7
; CHECK-NEXT:    [[C:%.*]] = add i32 [[TMP1]], [[Y]]
; CHECK-NEXT:    ret i32 [[C]]
; CHECK-NEXT:  }
;
  %a = add i32 %x, 3
  %b = add i32 %a, %y
  %c = add i32 %b, 4
  ret i32 %c
}

define i32 @terms_cancel(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: define i32 @terms_cancel(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[Z:%.*]]) {
; CHECK-NEXT:    [[C:%.*]] = add i32 [[Z]], [[Y]]
; CHECK-NEXT:    ret i32 [[C]]
; CHECK-NEXT:  }
;
  %a = add i32 %x, %y
  %b = add i32 %a, %z
  %c = sub i32 %b, %x
  ret i32 %c
}

define i32 @complement(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @complement(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    ret i32 0
; CHECK-NEXT:  }
;
  %not = xor i32 %x, -1
  %a = and i32 %x, %y
  %b = and i32 %a, %not
  ret i32 %b
}

define i32 @common_factor(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: define i32 @common_factor(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[Z:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[Z]], [[Y]]
; CHECK-NEXT:    [[C:%.*]] = mul i32 [[TMP1]], [[X]]
; CHECK-NEXT:    ret i32 [[C]]
; CHECK-NEXT:  }
;
  %a = mul i32 %y, %x
  %b = mul i32 %z, %x
  %c = add i32 %a, %b
  ret i32 %c
}

define void @invariant_first(i32 %x, i32 %y, ptr %p) {
; CHECK-LABEL: define void @invariant_first(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    [[V:%.*]] = load volatile i32, ptr [[P]], align 4
; CHECK-NEXT:    [[TMP0:%.*]] = add i32 [[Y]], [[X]]
; CHECK-NEXT:    [[B:%.*]] = add i32 [[TMP0]], [[V]]
; CHECK-NEXT:    store volatile i32 [[B]], ptr [[P]], align 4
; CHECK-NEXT:    br label %[[LOOP]]
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  %v = load volatile i32, ptr %p
  %a = add i32 %v, %x
  %b = add i32 %a, %y
  store volatile i32 %b, ptr %p
  br label %loop
}

define float @loose_floats(float %x) {
; CHECK-LABEL: define float @loose_floats(
; CHECK-SAME: float [[X:%.*]]) {
; CHECK-NEXT:    [[B:%.*]] = fadd reassoc nsz float [[X]], 3.000000e+00
; CHECK-NEXT:    ret float [[B]]
; CHECK-NEXT:  }
;
  %a = fadd reassoc nsz float %x, 1.0
  %b = fadd reassoc nsz float %a, 2.0
  ret float %b
}

define i32 @fifth_power(i32 %x) {
; CHECK-LABEL: define i32 @fifth_power(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = mul i32 [[X]], [[X]]
; CHECK-NEXT:    [[B:%.*]] = mul i32 [[A]], [[X]]
; CHECK-NEXT:    [[D:%.*]] = mul i32 [[B]], [[A]]
; CHECK-NEXT:    ret i32 [[D]]
; CHECK-NEXT:  }
;
  %a = mul i32 %x, %x
  %b = mul i32 %a, %x
  %c = mul i32 %b, %x
  %d = mul i32 %c, %x
  ret i32 %d
}
