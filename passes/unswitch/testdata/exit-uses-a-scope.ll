; RUN: ir-opt -S -verify-each -passes=simple-loop-unswitch %s | FileCheck %s

declare void @work()

; The exit no longer comes after the loop's declaration, so the guard has one.
; CHECK-LABEL: @bypassed(
; CHECK:        call void @llvm.experimental.noalias.scope.decl(metadata [[SCOPE:![0-9]+]])
; CHECK-NEXT:   br i1 %stop
; CHECK:        store i32 1, ptr %p, align 4, !alias.scope [[SCOPE]]
define void @bypassed(ptr %p, ptr %q, i1 %stop) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br i1 %stop, label %exit, label %body
body:
  call void @work()
  br label %loop
exit:
  store i32 1, ptr %p, !alias.scope !2
  store i32 2, ptr %q, !noalias !2
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
