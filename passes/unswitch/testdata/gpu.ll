; RUN: ir-opt -passes='simple-loop-unswitch<nontrivial>' -verify-each -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare i1 @more()
declare void @work(i32)

; CHECK-LABEL: @uniform(
; CHECK: loop.us:
define ptx_kernel void @uniform(i1 %c) {
entry:
  br label %loop
loop:
  call void @work(i32 0)
  br i1 %c, label %then, label %latch
then:
  call void @work(i32 1)
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @divergent(
; CHECK-NOT: loop.us:
define void @divergent(i1 %c) {
entry:
  br label %loop
loop:
  call void @work(i32 0)
  br i1 %c, label %then, label %latch
then:
  call void @work(i32 1)
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
