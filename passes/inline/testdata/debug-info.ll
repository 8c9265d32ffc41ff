; RUN: ir-opt -S -verify-each -passes=inline %s | FileCheck %s

define i32 @twice(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !5, !DIExpression(), !6)
  %r = add i32 %x, %x, !dbg !6
  ret i32 %r, !dbg !6
}

; CHECK-LABEL: @caller(
; CHECK-NEXT:      #dbg_value(i32 %y, {{.*}}, [[LOC:![0-9]+]])
; CHECK-NEXT:    add i32 %y, %y, !dbg [[LOC]]
; CHECK:       [[LOC]] = !DILocation(line: 2, scope: {{.*}}, inlinedAt: [[CALL:![0-9]+]])
; CHECK:       [[CALL]] = distinct !DILocation(line: 9,
define i32 @caller(i32 %y) !dbg !4 {
  %r = call i32 @twice(i32 %y), !dbg !DILocation(line: 9, scope: !4)
  ret i32 %r
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "twice", file: !2, spFlags: DISPFlagDefinition, unit: !1)
!4 = distinct !DISubprogram(name: "caller", file: !2, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DILocalVariable(name: "x", arg: 1, scope: !3)
!6 = !DILocation(line: 2, scope: !3)
