; RUN: ir-opt -passes=instsimplify -S %s | FileCheck %s
; RUN: ir-opt -passes=instsimplify -stats -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS

; STATS: 9 instsimplify {{ *}}- instructions simplified

@table = constant [2 x i16] [i16 258, i16 772]

define i32 @identities(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @identities(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
;
  %sum = add i32 %x, %y
  %back = sub i32 %sum, %y
  %same = or i32 %back, %x
  ret i32 %same
}

define i1 @known_bits(i32 %x) {
; CHECK-LABEL: define i1 @known_bits(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    ret i1 false
; CHECK-NEXT:  }
;
  %odd = or i32 %x, 1
  %zero = icmp eq i32 %odd, 0
  ret i1 %zero
}

define i1 @implied(i32 %x) {
; CHECK-LABEL: define i1 @implied(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[SMALL:%.*]] = icmp ult i32 [[X]], 4
; CHECK-NEXT:    ret i1 [[SMALL]]
; CHECK-NEXT:  }
;
  %small = icmp ult i32 %x, 4
  %medium = icmp ult i32 %x, 9
  %both = and i1 %small, %medium
  ret i1 %both
}

define i32 @select_of_equals(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @select_of_equals(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    ret i32 [[Y]]
; CHECK-NEXT:  }
;
  %same = icmp eq i32 %x, %y
  %r = select i1 %same, i32 %x, i32 %y
  ret i32 %r
}

define i32 @constant_load() {
; CHECK-LABEL: define i32 @constant_load(
; CHECK-SAME: ) {
; CHECK-NEXT:    ret i32 5
; CHECK-NEXT:  }
;
  %all = load i32, ptr @table
  %count = call i32 @llvm.ctpop.i32(i32 %all)
  ret i32 %count
}

define float @negative_zero(float %x) {
; CHECK-LABEL: define float @negative_zero(
; CHECK-SAME: float [[X:%.*]]) {
; CHECK-NEXT:    ret float [[X]]
; CHECK-NEXT:  }
;
  %r = fadd float %x, -0.0
  ret float %r
}

define i32 @member({ i32, i32 } %pair, i32 %x) {
; CHECK-LABEL: define i32 @member(
; CHECK-SAME: { i32, i32 } [[PAIR:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
;
  %new = insertvalue { i32, i32 } %pair, i32 %x, 1
  %r = extractvalue { i32, i32 } %new, 1
  ret i32 %r
}

; This would take a new instruction.
define i32 @makes_nothing(i32 %x) {
; CHECK-LABEL: define i32 @makes_nothing(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = mul i32 [[X]], 2
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
  %r = mul i32 %x, 2
  ret i32 %r
}
