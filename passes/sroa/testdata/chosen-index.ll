; RUN: ir-opt -passes=sroa -verify-each -S %s | FileCheck %s

define i32 @index_is_a_condition(i1 %c, i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @index_is_a_condition(
; CHECK-SAME: i1 [[C:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[R_SROA_SPECULATED:%.*]] = select i1 [[C]], i32 [[Y]], i32 [[X]]
; CHECK-NEXT:    ret i32 [[R_SROA_SPECULATED]]
; CHECK-NEXT:  }
;
  %pair = alloca [2 x i32]
  store i32 %x, ptr %pair
  %second = getelementptr inbounds i32, ptr %pair, i64 1
  store i32 %y, ptr %second
  %i = zext i1 %c to i64
  %chosen = getelementptr inbounds [2 x i32], ptr %pair, i64 0, i64 %i
  %r = load i32, ptr %chosen
  ret i32 %r
}

define i32 @index_is_unknown(i64 %i, i32 %x) {
; CHECK-LABEL: define i32 @index_is_unknown(
; CHECK-SAME: i64 [[I:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    [[PAIR:%.*]] = alloca [2 x i32], align 4
; CHECK-NEXT:    store i32 [[X]], ptr [[PAIR]], align 4
; CHECK-NEXT:    [[CHOSEN:%.*]] = getelementptr inbounds [2 x i32], ptr [[PAIR]], i64 0, i64 [[I]]
; CHECK-NEXT:    [[R:%.*]] = load i32, ptr [[CHOSEN]], align 4
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
  %pair = alloca [2 x i32]
  store i32 %x, ptr %pair
  %chosen = getelementptr inbounds [2 x i32], ptr %pair, i64 0, i64 %i
  %r = load i32, ptr %chosen
  ret i32 %r
}

define i32 @other_arm_was_just_stored_to(i1 %c, ptr %p) {
; CHECK-LABEL: define i32 @other_arm_was_just_stored_to(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:    store i32 2, ptr [[P]], align 4
; CHECK-NEXT:    [[R:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    [[R_SROA_SPECULATED:%.*]] = select i1 [[C]], i32 1, i32 [[R]]
; CHECK-NEXT:    ret i32 [[R_SROA_SPECULATED]]
; CHECK-NEXT:  }
;
  %slot = alloca i32
  store i32 1, ptr %slot
  store i32 2, ptr %p
  %chosen = select i1 %c, ptr %slot, ptr %p
  %r = load i32, ptr %chosen
  ret i32 %r
}
