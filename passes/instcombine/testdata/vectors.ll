; RUN: ir-opt -passes=instcombine -validate-each=test -S %s | FileCheck %s

define i32 @one_lane(<4 x i32> %v, i32 %x) {
; CHECK-LABEL: define i32 @one_lane(
; CHECK-SAME: <4 x i32> [[V:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = extractelement <4 x i32> [[V]], i64 2
; CHECK-NEXT:    [[R:%.*]] = add i32 [[TMP1]], 3
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
  %with = insertelement <4 x i32> %v, i32 %x, i64 0
  %sum = add <4 x i32> %with, <i32 1, i32 2, i32 3, i32 4>
  %reversed = shufflevector <4 x i32> %sum, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = extractelement <4 x i32> %reversed, i64 1
  ret i32 %r
}

define <2 x i8> @insertions(<2 x i8> %v, <2 x i8> %w) {
; CHECK-LABEL: define <2 x i8> @insertions(
; CHECK-SAME: <2 x i8> [[V:%.*]], <2 x i8> [[W:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = shufflevector <2 x i8> [[V]], <2 x i8> [[W]], <2 x i32> <i32 1, i32 2>
; CHECK-NEXT:    ret <2 x i8> [[R]]
; CHECK-NEXT:  }
;
  %a = extractelement <2 x i8> %v, i64 1
  %b = extractelement <2 x i8> %w, i64 0
  %first = insertelement <2 x i8> undef, i8 %a, i64 0
  %r = insertelement <2 x i8> %first, i8 %b, i64 1
  ret <2 x i8> %r
}

define <3 x i8> @splat(i8 %x) {
; CHECK-LABEL: define <3 x i8> @splat(
; CHECK-SAME: i8 [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = insertelement <3 x i8> poison, i8 [[X]], i64 0
; CHECK-NEXT:    [[R:%.*]] = shufflevector <3 x i8> [[TMP1]], <3 x i8> poison, <3 x i32> zeroinitializer
; CHECK-NEXT:    ret <3 x i8> [[R]]
; CHECK-NEXT:  }
;
  %a = insertelement <3 x i8> poison, i8 %x, i64 0
  %b = insertelement <3 x i8> %a, i8 %x, i64 1
  %r = insertelement <3 x i8> %b, i8 %x, i64 2
  ret <3 x i8> %r
}

define <2 x i8> @shuffles_cancel(<2 x i8> %v, <2 x i8> %w) {
; CHECK-LABEL: define <2 x i8> @shuffles_cancel(
; CHECK-SAME: <2 x i8> [[V:%.*]], <2 x i8> [[W:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add <2 x i8> [[V]], [[W]]
; CHECK-NEXT:    ret <2 x i8> [[TMP1]]
; CHECK-NEXT:  }
;
  %a = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %b = shufflevector <2 x i8> %w, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %sum = add <2 x i8> %a, %b
  %r = shufflevector <2 x i8> %sum, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}

define <2 x i8> @blend(<2 x i8> %v) {
; CHECK-LABEL: define <2 x i8> @blend(
; CHECK-SAME: <2 x i8> [[V:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = mul <2 x i8> [[V]], <i8 3, i8 1>
; CHECK-NEXT:    ret <2 x i8> [[R]]
; CHECK-NEXT:  }
;
  %product = mul <2 x i8> %v, <i8 3, i8 5>
  %r = shufflevector <2 x i8> %product, <2 x i8> %v, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

; The lane that the shuffles drop may be a zero divisor.
define <2 x i8> @division_stays_last(<2 x i8> %v, <2 x i8> %w) {
; CHECK-LABEL: define <2 x i8> @division_stays_last(
; CHECK-SAME: <2 x i8> [[V:%.*]], <2 x i8> [[W:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = shufflevector <2 x i8> [[V]], <2 x i8> poison, <2 x i32> zeroinitializer
; CHECK-NEXT:    [[B:%.*]] = shufflevector <2 x i8> [[W]], <2 x i8> poison, <2 x i32> zeroinitializer
; CHECK-NEXT:    [[R:%.*]] = udiv <2 x i8> [[A]], [[B]]
; CHECK-NEXT:    ret <2 x i8> [[R]]
; CHECK-NEXT:  }
;
  %a = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> zeroinitializer
  %b = shufflevector <2 x i8> %w, <2 x i8> poison, <2 x i32> zeroinitializer
  %r = udiv <2 x i8> %a, %b
  ret <2 x i8> %r
}

define <2 x i8> @undef_lane_is_not_poison(<2 x i8> %v) {
; CHECK-LABEL: define <2 x i8> @undef_lane_is_not_poison(
; CHECK-SAME: <2 x i8> [[V:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = shufflevector <2 x i8> [[V]], <2 x i8> undef, <2 x i32> <i32 1, i32 2>
; CHECK-NEXT:    ret <2 x i8> [[R]]
; CHECK-NEXT:  }
;
  %r = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 1, i32 2>
  ret <2 x i8> %r
}
