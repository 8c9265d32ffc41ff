; RUN: ir-opt -S -verify-each -passes=tailcallelim %s | FileCheck %s

@buffer = global [5 x ptr] zeroinitializer

declare void @use(ptr)

; CHECK-LABEL: @list_elsewhere(
; CHECK:      {{^}}  call void @use(
define void @list_elsewhere(ptr %list, ...) {
  call void @llvm.va_start(ptr %list)
  call void @use(ptr %list)
  ret void
}

; CHECK-LABEL: @frame_address(
; CHECK:      {{^}}  call void @use(
define void @frame_address() {
  %frame = call ptr @llvm.frameaddress(i32 0)
  call void @use(ptr %frame)
  ret void
}

; CHECK-LABEL: @builtin_setjmp(
; CHECK:      {{^}}  call void @use(
define void @builtin_setjmp() {
  call i32 @llvm.eh.sjlj.setjmp(ptr @buffer)
  call void @use(ptr @buffer)
  ret void
}

; CHECK-LABEL: @frame_is_only_read(
; CHECK:        tail call void @use(
define void @frame_is_only_read() {
  %frame = call ptr @llvm.frameaddress(i32 0)
  %above = load ptr, ptr %frame
  call void @use(ptr %above)
  ret void
}
