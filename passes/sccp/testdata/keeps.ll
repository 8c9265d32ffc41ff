; RUN: ir-opt -passes=ipsccp -S %s | FileCheck %s

@own = thread_local global i32 0
@shared = internal global ptr undef

; CHECK-LABEL: @undef_takes_no_poison_lane(
; CHECK:         ret <2 x i8> %r
define <2 x i8> @undef_takes_no_poison_lane(i1 %c) {
  %r = select i1 %c, <2 x i8> undef, <2 x i8> <i8 1, i8 poison>
  ret <2 x i8> %r
}

; CHECK-LABEL: @undef_takes_no_poison_element(
; CHECK:         ret [2 x i8] %r
define [2 x i8] @undef_takes_no_poison_element(i1 %c) {
  %r = select i1 %c, [2 x i8] [i8 1, i8 poison], [2 x i8] undef
  ret [2 x i8] %r
}

; CHECK-LABEL: @undef_takes_defined_lanes(
; CHECK-NEXT:    ret <2 x i8> <i8 1, i8 2>
define <2 x i8> @undef_takes_defined_lanes(i1 %c) {
  %r = select i1 %c, <2 x i8> undef, <2 x i8> <i8 1, i8 2>
  ret <2 x i8> %r
}

; After the suspension, @own may be another thread's.
; CHECK-LABEL: @changes_threads(
; CHECK:         store i32 1, ptr %argument
; CHECK-NEXT:    store i32 2, ptr %result
; CHECK-NEXT:    store i32 3, ptr %loaded
define internal void @changes_threads(ptr %argument) presplitcoroutine {
  %result = call ptr @address()
  %loaded = load ptr, ptr @shared
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  store i32 1, ptr %argument
  store i32 2, ptr %result
  store i32 3, ptr %loaded
  ret void
}

define internal ptr @address() {
  ret ptr @own
}

define void @starts() {
  store ptr @own, ptr @shared
  call void @changes_threads(ptr @own)
  ret void
}
