; RUN: ir-opt -S -verify-each -passes=loop-unroll-full,gvn %s | FileCheck %s
; RUN: ir-opt -S -verify-each -passes=loop-deletion,loop-unroll-full,gvn %s | FileCheck %s

; The scope begins anew in each outer iteration, also once the inner loop is gone. What the first one
; stores through %p, the second loads.
; CHECK-LABEL: @swaps(
; CHECK:        store i32 7, ptr %a
; CHECK:        store i32 1, ptr %b
; CHECK-NOT:    ret i32 7
; CHECK:        ret i32 %
define i32 @swaps(ptr %a, ptr %b, ptr %c, ptr noalias %d) {
entry:
  store i32 7, ptr %a
  br label %outer
outer:
  %first = phi i1 [ true, %entry ], [ false, %after ]
  %p = phi ptr [ %b, %entry ], [ %d, %after ]
  %q = phi ptr [ %c, %entry ], [ %a, %after ]
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %inner ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, 2
  br i1 %go, label %inner, label %after
after:
  store i32 1, ptr %p, !alias.scope !2
  %x = load i32, ptr %q, !noalias !2
  br i1 %first, label %outer, label %exit
exit:
  ret i32 %x
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
