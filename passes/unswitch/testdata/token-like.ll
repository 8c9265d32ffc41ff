; RUN: ir-opt -passes='simple-loop-unswitch<nontrivial>' -verify-each -S %s | FileCheck %s

declare void @work()

; The handle can enter no phi, so the loop can be neither bypassed nor copied.
; CHECK-LABEL: @handle_leaves_loop(
; CHECK:       loop:
; CHECK:         br i1 %stop, label %exit, label %latch
; CHECK:       exit:
; CHECK-NEXT:    @llvm.dx.resource.getpointer{{.*}} %handle,
define ptr @handle_leaves_loop(i1 %stop) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %handle = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 %i, ptr null)
  br i1 %stop, label %exit, label %latch
latch:
  %j = add i32 %i, 1
  call void @work()
  br label %loop
exit:
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %handle, i32 0)
  ret ptr %p
}
