; RUN: ir-opt -S -verify-each -passes=jump-threading %s | FileCheck %s

declare i1 @more()
declare void @work()

; The way round the loop no longer leads through %test, and must still begin the scope anew.
; CHECK-LABEL: @threads(
; CHECK:        call void @work()
; CHECK-NEXT:   call void @llvm.experimental.noalias.scope.decl(metadata [[SCOPE:![0-9]+]])
; CHECK:        store i32 1, ptr %p, align 4, !alias.scope [[SCOPE]]
define void @threads(ptr %p, ptr %q, i1 %other) {
entry:
  br label %loop
loop:
  %c = call i1 @more()
  br i1 %c, label %known, label %unknown
known:
  call void @work()
  br label %test
unknown:
  %d = call i1 @more()
  br label %test
test:
  %go = phi i1 [ true, %known ], [ %d, %unknown ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br i1 %go, label %body, label %exit
body:
  store i32 1, ptr %p, !alias.scope !2
  store i32 2, ptr %q, !noalias !2
  br label %loop
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
