; Sound debug info with every kind of node. The tests break it in one place at a time.
@g = global i32 0, !dbg !20

declare !dbg !31 void @declared()

define void @callee() !dbg !37 {
  ret void
}

define void @f(i32 %x, ptr %p) !dbg !30 {
  %slot = alloca i32, !DIAssignID !44
    #dbg_assign(i1 poison, !40, !DIExpression(), !44, ptr %slot, !DIExpression(), !42)
    #dbg_declare(ptr %p, !40, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !42)
    #dbg_value(i32 %x, !45, !DIExpression(), !42)
    #dbg_label(!41, !42)
  call void @callee(), !dbg !43
  ret void, !llvm.loop !46
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!others = !{!7, !8, !9, !12, !14, !16, !17, !24, !26, !27}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, enums: !{!13}, retainedTypes: !{!11}, globals: !{!20}, imports: !{!25}, macros: !{!22})
!1 = !DIFile(filename: "f.c", directory: "", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DISubroutineType(types: !{null, !3})
!5 = !DISubrange(count: 4)
!6 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, flags: DIFlagVector, elements: !{!5})
!7 = !DIGenericSubrange(count: 1, lowerBound: 0, stride: 4)
!8 = !DIFixedPointType(encoding: DW_ATE_signed_fixed, kind: Binary, factor: -4)
!9 = !DIStringType(name: "text")
!10 = !DIDerivedType(tag: DW_TAG_member, scope: !11, baseType: !6)
!11 = !DICompositeType(tag: DW_TAG_class_type, elements: !{!10}, templateParams: !{!18, !19}, identifier: "C")
!12 = !DISubrangeType(baseType: !3, lowerBound: 1)
!13 = !DICompositeType(tag: DW_TAG_enumeration_type, elements: !{!15})
!14 = !DIDerivedType(tag: DW_TAG_set_type, baseType: !13)
!15 = !DIEnumerator(name: "one", value: 1)
!16 = !GenericDINode(tag: DW_TAG_label)
!17 = !DIObjCProperty(name: "property")
!18 = !DITemplateTypeParameter(type: !3)
!19 = !DITemplateValueParameter(value: i32 1)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "g", scope: !0, type: !3)
!22 = !DIMacroFile(file: !1, nodes: !{!23})
!23 = !DIMacro(type: DW_MACINFO_define, name: "M")
!24 = !DINamespace(scope: null)
!25 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !24)
!26 = !DIModule(scope: null, name: "module")
!27 = !DICommonBlock(scope: !30, declaration: !21)
!30 = distinct !DISubprogram(name: "f", scope: !11, file: !1, line: 1, type: !4, unit: !0, declaration: !31, retainedNodes: !{!40})
!31 = !DISubprogram(name: "f", scope: !11, spFlags: 0)
!35 = distinct !DILexicalBlock(scope: !30)
!36 = !DILexicalBlockFile(scope: !35, discriminator: 1)
!37 = distinct !DISubprogram(name: "callee", unit: !0)
!40 = !DILocalVariable(name: "x", arg: 1, scope: !30, type: !3)
!41 = !DILabel(scope: !35, name: "out", file: !1, line: 3)
!42 = !DILocation(line: 2, scope: !36)
!43 = !DILocation(line: 9, scope: !37, inlinedAt: !42)
!44 = distinct !DIAssignID()
!45 = !DILocalVariable(name: "y", arg: 2, scope: !30)
!46 = distinct !{!46, !42}
