; RUN: ir-opt -S -verify-each -passes=inline %s | FileCheck %s

@buffer = global [5 x ptr] zeroinitializer

declare void @work()

define i32 @guarded() {
  %again = call i32 @llvm.eh.sjlj.setjmp(ptr @buffer)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %try, label %done
try:
  call void @work()
  br label %done
done:
  ret i32 %again
}

; The intrinsic returns twice without saying so, and the caller's variables are not ready for that.
; CHECK-LABEL: @caller(
; CHECK-NEXT:   call i32 @guarded()
define i32 @caller() {
  %r = call i32 @guarded()
  ret i32 %r
}
