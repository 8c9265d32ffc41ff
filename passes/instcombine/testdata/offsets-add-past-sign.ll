; Two steps that are each positive may add up to a negative one, unless they stay within an object.
; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s

; CHECK-LABEL: @far(
; CHECK-NEXT: getelementptr nuw i8, ptr %p, i64 -9223372036854775808
define ptr @far(ptr %p, i64 %i) {
  %a = getelementptr nusw nuw i8, ptr %p, i64 4611686018427387904
  %b = getelementptr nusw nuw i32, ptr %a, i64 %i
  %c = getelementptr nusw nuw i8, ptr %b, i64 4611686018427387904
  ret ptr %c
}

; CHECK-LABEL: @within(
; CHECK-NEXT: getelementptr inbounds nuw i8, ptr %p, i64 12
define ptr @within(ptr %p, i64 %i) {
  %a = getelementptr inbounds nuw i8, ptr %p, i64 4
  %b = getelementptr inbounds nuw i32, ptr %a, i64 %i
  %c = getelementptr inbounds nuw i8, ptr %b, i64 8
  ret ptr %c
}
