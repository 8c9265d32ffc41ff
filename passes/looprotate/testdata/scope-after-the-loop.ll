; RUN: ir-opt -S -verify-each -passes=loop-rotate,gvn %s | FileCheck %s

; The load belongs to the last run of the header, and the stores to the one before. So %p may be %q.
; CHECK-LABEL: @last_run(
; CHECK:        %x = load i32, ptr %q
; CHECK-NEXT:   ret i32 %x
define i32 @last_run(ptr %p, ptr %q) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %go = icmp ult i32 %i, 100
  br i1 %go, label %body, label %exit
body:
  store i32 1, ptr %q
  store i32 2, ptr %p, !alias.scope !2
  %next = add i32 %i, 1
  br label %header
exit:
  %x = load i32, ptr %q, !noalias !2
  ret i32 %x
}

; CHECK-LABEL: @same_run(
; CHECK:        call void @use(i32 1)
define void @same_run(ptr %p, ptr %q) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %go = icmp ult i32 %i, 100
  br i1 %go, label %body, label %exit
body:
  store i32 1, ptr %q
  store i32 2, ptr %p, !alias.scope !2
  %x = load i32, ptr %q, !noalias !2
  call void @use(i32 %x)
  %next = add i32 %i, 1
  br label %header
exit:
  ret void
}

declare void @use(i32)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
