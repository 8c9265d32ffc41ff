; RUN: ir-opt -passes=licm -verify-each -S %s | FileCheck %s

; If %c is false, the floats may go to the integer's place, which storing its first value back would undo.
; CHECK-LABEL: @tag_of_store_that_may_not_run(
; CHECK:       then:
; CHECK-NEXT:    store i32 %i, ptr %union
; CHECK:       exit:
; CHECK-NOT:     store
define float @tag_of_store_that_may_not_run(i1 %c, i32 %first, i32 %n) {
entry:
  %union = alloca [4 x float]
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %j, %latch ]
  br i1 %c, label %then, label %latch
then:
  store i32 %i, ptr %union, !tbaa !3
  br label %latch
latch:
  %p = getelementptr inbounds float, ptr %union, i32 %i
  store float 1.0, ptr %p, !tbaa !4
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  %r = load float, ptr %union, !tbaa !4
  ret float %r
}

declare void @free(ptr)

; Memory is invariant only until it is freed.
; CHECK-LABEL: @invariant_until_freed(
; CHECK:         load i32
; CHECK:         call void @free
define i32 @invariant_until_freed(ptr %list) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %list, %entry ], [ %next, %loop ]
  %v = load i32, ptr %node, !invariant.load !{}
  %next = load ptr, ptr %node
  call void @free(ptr %node)
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
