; ModuleID = '<stdin>'
source_filename = "<stdin>"

%only.in.record = type { i8 }

define i32 @f(i32 %x, ptr %p) !dbg !3 {
entry:
  %a = alloca i32, align 4, !DIAssignID !7
    #dbg_assign(i1 poison, !8, !DIExpression(), !7, ptr %a, !DIExpression(), !9)
    #dbg_declare(ptr %p, !10, !DIExpression(DW_OP_deref), !9)
    #dbg_declare_value(i32 %x, !10, !DIExpression(), !9)
    #dbg_value(!DIArgList(i32 %x, i32 7), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !9)
    #dbg_value(!DIArgList(), !8, !DIExpression(DW_OP_constu, 1, DW_OP_stack_value), !9)
    #dbg_value(%only.in.record zeroinitializer, !8, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !9)
    #dbg_value(!11, !8, !DIExpression(), !9)
    #dbg_assign(i32 0, !8, !DIExpression(), !12, !11, !DIExpression(), !9)
    #dbg_label(!13, !9)
  ret i32 %x, !dbg !9
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: null, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !5)
!5 = !{!6, null}
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = distinct !DIAssignID()
!8 = !DILocalVariable(name: "a", scope: !3, type: !6)
!9 = !DILocation(line: 2, column: 3, scope: !3)
!10 = !DILocalVariable(name: "b", scope: !3, type: !6)
!11 = !{}
!12 = distinct !DIAssignID()
!13 = !DILabel(scope: !3, name: "out", file: !1, line: 4)
