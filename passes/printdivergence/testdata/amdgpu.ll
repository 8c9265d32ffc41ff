; RUN: ir-opt -passes='print<uniformity>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=DIVERGENT

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: 'intrinsics'
; CHECK: DIVERGENT: %item =
; CHECK: DIVERGENT: %mixed =
; CHECK: DIVERGENT: %private =
define amdgpu_kernel void @intrinsics(i32 %n, ptr addrspace(5) %p) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %item)
  %least = call i32 @llvm.umin.i32(i32 %group, i32 %n)
  %mixed = call i32 @llvm.umin.i32(i32 %item, i32 %n)
  %private = load i32, ptr addrspace(5) %p
  ret void
}

; CHECK-LABEL: 'registers'
; CHECK: DIVERGENT ARGUMENTS:
; CHECK: DIVERGENT: i32 %vector
define void @registers(i32 inreg %scalar, i32 %vector) {
  ret void
}

; Threads may enter the cycle at either block, and so be in different rounds of it.
; CHECK-LABEL: 'irreducible'
; CHECK: DIVERGENT ARGUMENTS:
; CHECK: DIVERGENT: i1 %c
; CHECK: DIVERGENT: br i1 %c
; CHECK: DIVERGENT: %x =
; CHECK: DIVERGENT: br
; CHECK: DIVERGENT: %y =
; CHECK: DIVERGENT: br
define void @irreducible(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = phi i32 [ 0, %entry ], [ %y, %b ]
  br label %b
b:
  %y = phi i32 [ 1, %entry ], [ %x, %a ]
  br label %a
}
