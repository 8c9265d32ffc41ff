; RUN: ir-opt -S -verify-each -passes=loop-rotate %s | FileCheck %s
; RUN: ir-opt -S -passes='loop-rotate<no-header-duplication>' %s | FileCheck %s --check-prefix=SMALL

declare void @use(i32)
declare i1 @more()
declare i1 @together() convergent
declare i1 @once() noduplicate
declare void @llvm.experimental.noalias.scope.decl(metadata)

; CHECK-LABEL: @guarded(
; CHECK:        [[ENTER:%.+]] = icmp slt i32 0, %n
; CHECK-NEXT:   br i1 [[ENTER]], label %body.lr.ph, label %exit
; CHECK:      body:
; CHECK-NEXT:   phi i32
; CHECK:        [[AGAIN:%.+]] = icmp slt i32 %next, %n
; CHECK-NEXT:   br i1 [[AGAIN]], label %body, label %exit.loopexit, !llvm.loop
; SMALL-LABEL: @guarded(
; SMALL:         br label %head, !llvm.loop
define i32 @guarded(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head, !llvm.loop !0
exit:
  ret i32 %i
}

; CHECK-LABEL: @needs_no_guard(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %body
define void @needs_no_guard() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %go = icmp slt i32 %i, 9
  br i1 %go, label %body, label %exit
body:
  %on = call i1 @more()
  br i1 %on, label %latch, label %early
latch:
  %next = add i32 %i, 1
  br label %head
early:
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @scope_of_one_iteration(
; CHECK-NOT:    !alias.scope
; CHECK:      body:
; CHECK-NEXT:   noalias.scope.decl
; CHECK-NEXT:   store i1 false, ptr %q, align 1, !noalias
; CHECK-NOT:    !alias.scope
; CHECK:        ret void
define void @scope_of_one_iteration(ptr %p, ptr %q) {
entry:
  br label %head
head:
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  %go = load i1, ptr %p, !alias.scope !1
  br i1 %go, label %body, label %exit
body:
  store i1 false, ptr %q, !noalias !1
  br label %head
exit:
  ret void
}

; CHECK-LABEL: @uncopyable(
; CHECK:       call i1 @together
; CHECK-NOT:   call i1 @together
; CHECK:       call i1 @once
; CHECK-NOT:   call i1 @once
define void @uncopyable() {
entry:
  br label %first
first:
  %a = call i1 @together()
  br i1 %a, label %first.body, label %second
first.body:
  call void @use(i32 1)
  br label %first
second:
  %b = call i1 @once()
  br i1 %b, label %second.body, label %exit
second.body:
  call void @use(i32 2)
  br label %second
exit:
  ret void
}

!0 = distinct !{!0}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
