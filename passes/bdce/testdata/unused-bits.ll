; Work on bits that nothing looks at is removed, also around loops.
; RUN: ir-opt -passes=bdce -S %s | FileCheck %s
; RUN: ir-opt -passes=bdce -stats -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS

; STATS: 5 bdce {{ *}}- instructions simplified

define i32 @dead_operand(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @dead_operand(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[HIGH:%.*]] = shl i32 0, 16
; CHECK-NEXT:    [[LOW:%.*]] = and i32 [[HIGH]], 255
; CHECK-NEXT:    ret i32 [[LOW]]
; CHECK-NEXT:  }
;
  %product = mul i32 %x, %y
  %high = shl i32 %product, 16
  %low = and i32 %high, 255
  ret i32 %low
}

define i32 @sign_unused(i8 %x) {
; CHECK-LABEL: define i32 @sign_unused(
; CHECK-SAME: i8 [[X:%.*]]) {
; CHECK-NEXT:    [[WIDE:%.*]] = zext i8 [[X]] to i32
; CHECK-NEXT:    [[LOW:%.*]] = and i32 [[WIDE]], 15
; CHECK-NEXT:    ret i32 [[LOW]]
; CHECK-NEXT:  }
;
  %wide = sext i8 %x to i32
  %low = and i32 %wide, 15
  ret i32 %low
}

define i8 @mask_in_loop(i32 %start, i1 %again) {
; CHECK-LABEL: define i8 @mask_in_loop(
; CHECK-SAME: i32 [[START:%.*]], i1 [[AGAIN:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    [[SUM:%.*]] = phi i32 [ [[START]], %[[ENTRY]] ], [ [[NEXT:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[NEXT]] = add i32 [[SUM]], 3
; CHECK-NEXT:    br i1 [[AGAIN]], label %[[LOOP]], label %[[DONE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[DONE]]:
; CHECK-NEXT:    [[LOW:%.*]] = trunc i32 [[SUM]] to i8
; CHECK-NEXT:    ret i8 [[LOW]]
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  %sum = phi i32 [ %start, %entry ], [ %masked, %loop ]
  %next = add i32 %sum, 3
  %masked = and i32 %next, 65535
  br i1 %again, label %loop, label %done
done:
  %low = trunc i32 %sum to i8
  ret i8 %low
}

; The sum could not wrap only because of the mask.
define i8 @flag_rested_on_mask(i32 %x) {
; CHECK-LABEL: define i8 @flag_rested_on_mask(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[NEXT:%.*]] = add i32 [[X]], 1
; CHECK-NEXT:    [[LOW:%.*]] = trunc i32 [[NEXT]] to i8
; CHECK-NEXT:    ret i8 [[LOW]]
; CHECK-NEXT:  }
;
  %masked = and i32 %x, 255
  %next = add nuw nsw i32 %masked, 1
  %low = trunc i32 %next to i8
  ret i8 %low
}

define <2 x i8> @vector(<2 x i32> %x) {
; CHECK-LABEL: define <2 x i8> @vector(
; CHECK-SAME: <2 x i32> [[X:%.*]]) {
; CHECK-NEXT:    [[LOW:%.*]] = trunc <2 x i32> [[X]] to <2 x i8>
; CHECK-NEXT:    ret <2 x i8> [[LOW]]
; CHECK-NEXT:  }
;
  %set = or <2 x i32> %x, splat (i32 256)
  %low = trunc <2 x i32> %set to <2 x i8>
  ret <2 x i8> %low
}
