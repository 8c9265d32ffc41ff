; RUN: ir-opt -passes=loop-unroll -verify-each -S %s | FileCheck %s
; RUN: ir-opt -passes=loop-unroll -pass-remarks=unroll -pass-remarks-missed=unroll -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=WHY

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @uniform(
; CHECK:         %rounds = udiv
define ptx_kernel void @uniform(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @divergent(
; CHECK:         store volatile
; CHECK-NOT:     store volatile
; CHECK:         br i1 %more
; WHY:         loop not unrolled: threads leave it at different times
define ptx_kernel void @divergent(ptr %p, i32 %n) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %thread = add i32 %lane, %n
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store volatile i32 %i, ptr %p
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %thread
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
