; Each partition describes its own fragment of the variable.
; RUN: ir-opt -S -verify-each -passes=sroa %s | FileCheck %s

; CHECK:      #dbg_value(i32 %x, [[VAR:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32)
; CHECK-NEXT: #dbg_value(i32 %y, [[VAR]], !DIExpression(DW_OP_LLVM_fragment, 32, 32)
; CHECK-NEXT: ret i32 %y
define i32 @f(i32 %x, i32 %y) !dbg !3 {
  %s = alloca [2 x i32]
    #dbg_declare(ptr %s, !4, !DIExpression(), !DILocation(line: 1, scope: !3))
  %p = getelementptr i8, ptr %s, i64 4
  store i32 %x, ptr %s
  store i32 %y, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "s", scope: !3, type: !DIBasicType(name: "pair", size: 64))
