; Values that look alike, and places that look as good, but are not.
; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s

declare void @use(i32)
declare ptr @copy_of(ptr byval(i32) returned)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @__CxxFrameHandler3(...)

; One poison byte makes all of %whole poison, and only one lane of %lanes.
; CHECK-LABEL: @lanes_after_whole(
; CHECK:         %lanes = load <2 x i16>
define <2 x i16> @lanes_after_whole(ptr %p) {
  %whole = load i32, ptr %p
  %lanes = load <2 x i16>, ptr %p
  call void @use(i32 %whole)
  ret <2 x i16> %lanes
}

; CHECK-LABEL: @returned_copy(
; CHECK:         ret ptr %r
define ptr @returned_copy(ptr %p) {
  %r = call ptr @copy_of(ptr byval(i32) %p)
  ret ptr %r
}

; Where null is valid, it may give access to an object that %p does not.
; CHECK-LABEL: @valid_null(
; CHECK:         select
define ptr @valid_null(ptr %p) null_pointer_is_valid {
  %is_null = icmp eq ptr %p, null
  %r = select i1 %is_null, ptr null, ptr %p
  ret ptr %r
}

; CHECK-LABEL: @stays_out_of_funclet(
; CHECK:         call i32 @pure(
; CHECK:         cleanuppad
define void @stays_out_of_funclet(i32 %x) personality ptr @__CxxFrameHandler3 {
  %y = call i32 @pure(i32 %x)
  invoke void @use(i32 %x) to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  call void @use(i32 %y) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}
