; RUN: ir-opt -S -verify-each -passes=function-attrs %s | FileCheck %s

@g = global ptr null
declare noalias ptr @allocate()
declare void @unknown()

; CHECK: ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
; CHECK-NEXT: @copy(ptr writeonly captures(none) %to, ptr readonly captures(none) %from, ptr readnone captures(none) %unused)
define void @copy(ptr %to, ptr %from, ptr %unused) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}

; CHECK: define ptr @leak(ptr returned %p)
define ptr @leak(ptr %p) {
  store ptr %p, ptr @g
  ret ptr %p
}

; CHECK: define noundef nonnull ptr @address()
define ptr @address() {
  ret ptr @g
}

; CHECK: define noalias ptr @fresh()
define ptr @fresh() {
  %p = call ptr @allocate()
  ret ptr %p
}

; CHECK: define ptr @shared()
define ptr @shared() {
  %p = call ptr @allocate()
  store ptr %p, ptr @g
  ret ptr %p
}

; CHECK: ; Function Attrs: nofree norecurse noreturn nosync nounwind memory(none)
; CHECK-NEXT: @endless(
define void @endless() {
  br label %loop
loop:
  br label %loop
}

; CHECK: ; Function Attrs: nofree nosync nounwind memory(none)
; CHECK-NEXT: @even(
define void @even() {
  call void @odd()
  ret void
}

define void @odd() {
  call void @even()
  ret void
}

; CHECK: {{^[}]$}}
; CHECK: {{^[}]$}}
; CHECK-EMPTY:
; CHECK-NEXT: define void @opaque() {
define void @opaque() {
  call void @unknown()
  ret void
}
