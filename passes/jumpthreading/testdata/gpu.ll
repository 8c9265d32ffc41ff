; RUN: ir-opt -passes=jump-threading -verify-each -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare void @work(i32)

; CHECK-LABEL: @uniform(
; CHECK-NOT: %known
define ptx_kernel void @uniform(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  call void @work(i32 0)
  br label %join
join:
  %known = phi i1 [ true, %then ], [ false, %entry ]
  call void @work(i32 1)
  br i1 %known, label %again, label %exit
again:
  call void @work(i32 2)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @divergent(
; CHECK: br i1 %known
define void @divergent(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  call void @work(i32 0)
  br label %join
join:
  %known = phi i1 [ true, %then ], [ false, %entry ]
  call void @work(i32 1)
  br i1 %known, label %again, label %exit
again:
  call void @work(i32 2)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @barrier(
; CHECK: br i1 %known
define ptx_kernel void @barrier(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  call void @work(i32 0)
  br label %join
join:
  %known = phi i1 [ true, %then ], [ false, %entry ]
  call void @work(i32 1) convergent
  br i1 %known, label %again, label %exit
again:
  call void @work(i32 2)
  br label %exit
exit:
  ret void
}
