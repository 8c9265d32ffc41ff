; RUN: ir-opt -passes=jump-threading -S %s | FileCheck %s
; A scope that is declared in a loop says nothing of the iteration before.

; The store to %q may be to the next iteration's %p.
; CHECK-LABEL: @declared_in_loop(
; CHECK: loop:
; CHECK-NOT: phi i32
; CHECK: %x = load i32, ptr %p, align 4, !alias.scope
define void @declared_in_loop(ptr %first, ptr %list, ptr %q) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i32, ptr %p, !alias.scope !2
  %done = icmp eq i32 %x, 0
  br i1 %done, label %exit, label %latch
latch:
  %next = load volatile ptr, ptr %list
  store i32 1, ptr %next
  store i32 0, ptr %q, !noalias !2
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @declared_before(
; CHECK: loop:
; CHECK-NEXT: = phi i32 [ 1, %latch ]
define void @declared_before(ptr %first, ptr %list, ptr %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %latch ]
  %x = load i32, ptr %p, !alias.scope !2
  %done = icmp eq i32 %x, 0
  br i1 %done, label %exit, label %latch
latch:
  %next = load volatile ptr, ptr %list
  store i32 1, ptr %next
  store i32 0, ptr %q, !noalias !2
  br label %loop
exit:
  ret void
}

; The new load comes before the scope begins.
; CHECK-LABEL: @reloaded(
; CHECK: latch:
; CHECK: load i32, ptr %next, align 4{{$}}
define void @reloaded(ptr %first, ptr %list, ptr %q, i32 %start) {
entry:
  store i32 %start, ptr %first
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i32, ptr %p, !alias.scope !2
  %done = icmp eq i32 %x, 0
  br i1 %done, label %exit, label %latch
latch:
  %next = load volatile ptr, ptr %list
  store i32 0, ptr %q, !noalias !2
  br label %loop
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
