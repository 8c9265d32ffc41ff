; A callback annotation names parameters by their places, so those stay.
; RUN: ir-opt -S -verify-each -passes=deadargelim %s | FileCheck %s

; CHECK: @broker(ptr %f, i32 %dead, ptr %data)
define internal void @broker(ptr %f, i32 %dead, ptr %data) !callback !{!{i64 0, i64 2, i1 false}} {
  call void %f(ptr %data)
  ret void
}

define void @caller(ptr %f, ptr %data) {
  call void @broker(ptr %f, i32 0, ptr %data)
  ret void
}
