; RUN: ir-opt -passes=loop-unroll -verify-each -S %s | FileCheck %s

; A scope that is declared in the loop holds for one iteration. One from outside holds for all.
; CHECK-LABEL: @scopes(
; CHECK:         call void @llvm.experimental.noalias.scope.decl(
; CHECK-NEXT:    scope.decl(metadata [[FIRST:![0-9]+]])
; CHECK-NEXT:    store i32 0, ptr %p, align 4, !alias.scope [[FIRST]], !noalias [[OUTER:![0-9]+]]
; CHECK-NOT:     [[FIRST]]
; CHECK:         scope.decl(metadata [[SECOND:![0-9]+]])
; CHECK-NOT:     [[FIRST]]
; CHECK-NEXT:    store i32 1, ptr %p, align 4, !alias.scope [[SECOND]], !noalias [[OUTER]]
; CHECK-NOT:     [[FIRST]]
; CHECK:         ret void
define void @scopes(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !{!1})
  store i32 %i, ptr %p, !alias.scope !{!1}, !noalias !{!2}
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; After the loop, the variable must not have its value of the first iteration.
; CHECK-LABEL: @variables(
; CHECK:         #dbg_value(i32 0,
; CHECK-NEXT:    store i32 0, ptr %p, align 4, !dbg [[AT:![0-9]+]]
; CHECK-NEXT:    #dbg_value(i32 1,
; CHECK-NEXT:    store i32 1, ptr %p, align 4, !dbg [[AT]]
; CHECK:         #dbg_value(i32 poison,
define void @variables(ptr %p) !dbg !5 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
    #dbg_value(i32 %i, !6, !DIExpression(), !7)
  store i32 %i, ptr %p, !dbg !7
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, 2
  br i1 %more, label %loop, label %exit
exit:
    #dbg_value(i32 %j, !6, !DIExpression(), !7)
  ret void
}

!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!8}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = distinct !DICompileUnit(language: DW_LANG_C, file: !4, emissionKind: FullDebug)
!4 = !DIFile(filename: "a.c", directory: "")
!5 = distinct !DISubprogram(name: "variables", file: !4, type: !DISubroutineType(types: !{}), unit: !3, spFlags: DISPFlagDefinition)
!6 = !DILocalVariable(name: "i", scope: !5)
!7 = !DILocation(line: 2, scope: !5)
!8 = !{i32 2, !"Debug Info Version", i32 3}
