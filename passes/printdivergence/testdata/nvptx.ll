; RUN: ir-opt -passes='print<uniformity>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=DIVERGENT
; RUN: ir-opt -mtriple=x86_64 -passes='print<uniformity>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=CPU --implicit-check-not=DIVERGENT

target triple = "nvptx64-nvidia-cuda"

; CPU-COUNT-5: ALL VALUES UNIFORM

; CHECK-LABEL: 'sources'
; CHECK: DIVERGENT: %tid =
; CHECK: DIVERGENT: %derived =
; CHECK: DIVERGENT: %generic =
; CHECK: DIVERGENT: %old =
define ptx_kernel void @sources(i32 %n, ptr %p, ptr addrspace(1) %g) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %derived = add i32 %tid, %n
  %same = add i32 %n, 1
  %generic = load i32, ptr %p
  %global = load i32, ptr addrspace(1) %g
  %old = atomicrmw add ptr addrspace(1) %g, i32 1 monotonic
  ret void
}

; CHECK-LABEL: 'device'
; CHECK: DIVERGENT ARGUMENTS:
; CHECK: DIVERGENT: i32 %n
define void @device(i32 %n) {
  ret void
}

; Only where the parted threads meet, and only if they bring different values.
; CHECK-LABEL: 'join'
; CHECK: DIVERGENT: %tid =
; CHECK: DIVERGENT: %first =
; CHECK: DIVERGENT: br i1 %first
; CHECK: DIVERGENT: %met =
define ptx_kernel void @join(i1 %c, i32 %n) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %tid, 0
  br i1 %first, label %then, label %join
then:
  br i1 %c, label %left, label %inner
left:
  br label %inner
inner:
  %together = phi i32 [ 1, %then ], [ 2, %left ]
  br label %join
join:
  %met = phi i32 [ 0, %entry ], [ %together, %inner ]
  %equal = phi i32 [ %n, %entry ], [ %n, %inner ]
  ret void
}

; The counter is the same for all that are still in the loop, but not for those that have left.
; CHECK-LABEL: 'leave'
; CHECK: CYCLES WITH DIVERGENT EXIT:
; CHECK-NEXT: depth=1: entries(loop)
; CHECK: DIVERGENT: %tid =
; CHECK: DIVERGENT: %more =
; CHECK: DIVERGENT: br i1 %more
; CHECK: DIVERGENT: %after =
define ptx_kernel void @leave() {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %tid
  br i1 %more, label %loop, label %exit
exit:
  %after = add i32 %next, 1
  ret void
}

; CHECK-LABEL: 'uniform'
; CHECK-NEXT: ALL VALUES UNIFORM
define ptx_kernel void @uniform(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
