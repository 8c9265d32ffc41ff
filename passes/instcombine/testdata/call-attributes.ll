; The attributes of a call are promises about the operands and the uses that it had.
; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s

; CHECK-LABEL: @select_guards_result_range(
; CHECK: select
define i8 @select_guards_result_range(i8 %x, i8 %y) {
  %c = icmp ult i8 %x, %y
  %least = call range(i8 0, 10) i8 @llvm.umin.i8(i8 %x, i8 %y)
  %r = select i1 %c, i8 %x, i8 %least
  ret i8 %r
}

; CHECK-LABEL: @select_guards_argument_range(
; CHECK: select
define i8 @select_guards_argument_range(i8 %x, i8 %y) {
  %c = icmp eq i8 %x, 0
  %most = call i8 @llvm.umax.i8(i8 range(i8 1, 10) %x, i8 %y)
  %r = select i1 %c, i8 %y, i8 %most
  ret i8 %r
}

; CHECK-LABEL: @condition_may_be_poison(
; CHECK: call i8 @llvm.ctpop.i8(
define i8 @condition_may_be_poison(i1 %c, i8 %x, i8 %y) {
  %a = call noundef i8 @llvm.ctpop.i8(i8 %x)
  %b = call noundef i8 @llvm.ctpop.i8(i8 %y)
  %r = select i1 %c, i8 %a, i8 %b
  ret i8 %r
}

; CHECK-LABEL: @mask_removed_from_argument(
; CHECK: call i8 @llvm.bitreverse.i8(i8 %x)
define i8 @mask_removed_from_argument(i8 %x) {
  %low = and i8 %x, 15
  %reversed = call noundef i8 @llvm.bitreverse.i8(i8 range(i8 0, 16) %low)
  %r = lshr i8 %reversed, 4
  ret i8 %r
}

; CHECK-LABEL: @freeze_moves_into_argument(
; CHECK: call i8 @llvm.ctpop.i8(i8 %
define i8 @freeze_moves_into_argument(i8 %x) {
  %count = call i8 @llvm.ctpop.i8(i8 range(i8 1, 10) %x)
  %r = freeze i8 %count
  ret i8 %r
}

; CHECK-LABEL: @arguments_keep_their_places(
; CHECK: @llvm.umin.i8(i8 range(i8 0, 10) %first, i8 %second)
define i8 @arguments_keep_their_places(i1 %c, i8 %x, i8 %y) {
  %first = select i1 %c, i8 %x, i8 %y
  %second = select i1 %c, i8 %y, i8 %x
  %r = call i8 @llvm.umin.i8(i8 range(i8 0, 10) %first, i8 %second)
  ret i8 %r
}

; An offset from a valid null is not null.
; CHECK-LABEL: @offset_from_valid_null(
; CHECK: select i1 %c, ptr null, ptr %p
define nonnull ptr @offset_from_valid_null(i1 %c, ptr %p) null_pointer_is_valid {
  %base = select i1 %c, ptr null, ptr %p
  %r = getelementptr inbounds i8, ptr %base, i64 8
  ret ptr %r
}
