; RUN: ir-opt -passes=memcpyopt -verify-each -S %s | FileCheck %s

declare void @may_fill(ptr writeonly captures(none)) nounwind memory(argmem: write)
declare i1 @change(ptr captures(none))

; If the call writes nothing, the copy restores what an earlier call wrote.
; CHECK-LABEL: @kept(
; CHECK:         call void @may_fill(ptr %slot)
; CHECK-NEXT:    call void @llvm.memcpy
define void @kept() {
entry:
  %slot = alloca [16 x i8]
  %dest = alloca [16 x i8]
  br label %loop
loop:
  call void @may_fill(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %dest, ptr %slot, i64 16, i1 false)
  %more = call i1 @change(ptr %dest)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @fresh(
; CHECK:         call void @may_fill(ptr %dest)
; CHECK-NOT:     call void @llvm.memcpy
define void @fresh() {
entry:
  %slot = alloca [16 x i8]
  %dest = alloca [16 x i8]
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @may_fill(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %dest, ptr %slot, i64 16, i1 false)
  call void @llvm.lifetime.end.p0(ptr %slot)
  %more = call i1 @change(ptr %dest)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
