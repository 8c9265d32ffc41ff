; RUN: ir-opt -S -passes=strip-debug %s | FileCheck --implicit-check-not=dbg --implicit-check-not='!DI' %s

; CHECK: load i32, ptr %p, align 4, !noundef
define i32 @f(ptr %p) !dbg !3 {
    #dbg_value(ptr %p, !DILocalVariable(name: "p", scope: !3), !DIExpression(), !4)
  %v = load i32, ptr %p, !dbg !4, !noundef !{}
  ret i32 %v
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 2, scope: !3)
