; RUN: ir-opt -S -verify-each -passes=sroa %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @escape(ptr)

; CHECK-LABEL: @copy_then_field(
; CHECK-NOT:     alloca
; CHECK:         [[AT:%.*]] = getelementptr inbounds i8, ptr %from, i64 8
; CHECK-NEXT:    [[FIELD:%.*]] = load ptr, ptr [[AT]], align 8
; CHECK-NEXT:    ret ptr [[FIELD]]
define ptr @copy_then_field(ptr %from) {
  %s = alloca { i64, ptr }
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr align 8 %from, i64 16, i1 false)
  %p = getelementptr i8, ptr %s, i64 8
  %v = load ptr, ptr %p
  ret ptr %v
}

; CHECK-LABEL: @memset_and_halves(
; CHECK-NEXT:    [[LOW:%.*]] = zext i32 16843009 to i64
; CHECK-NEXT:    [[HIGH:%.*]] = zext i32 2 to i64
; CHECK-NEXT:    [[SHIFTED:%.*]] = shl i64 [[HIGH]], 32
; CHECK-NEXT:    or i64 [[LOW]], [[SHIFTED]]
define i64 @memset_and_halves() {
  %s = alloca [2 x i32]
  call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 8, i1 false)
  %p = getelementptr i8, ptr %s, i64 4
  store i32 2, ptr %p
  %v = load i64, ptr %s
  ret i64 %v
}

; CHECK-LABEL: @lane(
; CHECK-NEXT:    extractelement <4 x float> %x, i32 2
define float @lane(<4 x float> %x) {
  %s = alloca [16 x i8], align 16
  store <4 x float> %x, ptr %s
  %p = getelementptr i8, ptr %s, i64 8
  %v = load float, ptr %p
  ret float %v
}

; CHECK-LABEL: @aggregate(
; CHECK-NOT:     alloca
; CHECK:         [[FIRST:%.*]] = extractvalue { i32, i8 } %x, 0
; CHECK:         ret i32 [[FIRST]]
define i32 @aggregate({ i32, i8 } %x) {
  %s = alloca { i32, i8 }
  store { i32, i8 } %x, ptr %s
  %v = load i32, ptr %s
  ret i32 %v
}

; CHECK-LABEL: @escapes(
; CHECK-NEXT:    alloca [2 x i32]
; CHECK:         load i32
define i32 @escapes() {
  %s = alloca [2 x i32]
  store i32 1, ptr %s
  %p = getelementptr i8, ptr %s, i64 4
  call void @escape(ptr %p)
  %v = load i32, ptr %s
  ret i32 %v
}

; CHECK-LABEL: @variable_index(
; CHECK-NEXT:    alloca [2 x i32]
define i32 @variable_index(i64 %i) {
  %s = alloca [2 x i32]
  store i64 1, ptr %s
  %p = getelementptr i32, ptr %s, i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}
