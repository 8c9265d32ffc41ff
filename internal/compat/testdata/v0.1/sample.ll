; ModuleID = 'sample.ll'
source_filename = "sample.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm ".globl marker"

%pair = type { i32, ptr }
%packed = type <{ i8, [3 x i16] }>

$shared = comdat any

@text = private unnamed_addr constant [6 x i8] c"hello\00", align 1
@pair = internal global %pair { i32 -1, ptr getelementptr inbounds (i8, ptr @text, i64 2) }, section ".data.pair", !dbg !0
@packed = weak hidden global %packed zeroinitializer
@numbers = constant { half, float, double, x86_fp80, i128, <2 x i8> } { half 0xH3E00, float 2.500000e-01, double 1.000000e-03, x86_fp80 0xK3FFF8000000000000000, i128 18446744073709551616, <2 x i8> splat (i8 3) }
@local = thread_local(initialexec) addrspace(1) global i64 poison
@label = global ptr blockaddress(@control, %far)

@other = alias %pair, ptr @pair

@chosen = ifunc void (), ptr @choose

define internal ptr @choose() {
  ret ptr null
}

; Function Attrs: nounwind memory(argmem: read) uwtable
define linkonce_odr fastcc range(i32 0, 100) i32 @shared(i32 noundef %a, i8 signext %b, double %x, <4 x float> %v) #0 comdat {
  %wide = zext nneg i8 %b to i32
  %sum = add nuw nsw i32 %a, %wide
  %part = udiv exact i32 %sum, 4
  %bits = or disjoint i32 %part, 1
  %narrow = trunc nuw i32 %bits to i16
  %less = icmp samesign ult i16 %narrow, 100
  %neg = fneg nnan double %x
  %square = fmul fast double %neg, %x
  %unordered = fcmp uno double %square, 0.000000e+00
  %lane = extractelement <4 x float> %v, i64 1
  %set = insertelement <4 x float> %v, float %lane, i64 0
  %mixed = shufflevector <4 x float> %set, <4 x float> poison, <2 x i32> <i32 3, i32 poison>
  %both = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 1)
  %next = extractvalue { i32, i1 } %both, 0
  %again = insertvalue { i32, i1 } %both, i1 %unordered, 1
  %pick = select i1 %less, i32 %bits, i32 %next
  %fixed = freeze i32 %pick
  ret i32 %fixed
}

define i32 @memory(ptr captures(none) dereferenceable(16) %p, ptr byval(%pair) %q, i32 %n) !dbg !10 {
  %slot = alloca i32, i32 %n, align 16
    #dbg_declare(ptr %slot, !13, !DIExpression(), !14)
  %field = getelementptr inbounds nuw %pair, ptr %q, i64 0, i32 0
  %old = load volatile i32, ptr %field, align 4, !dbg !14, !tbaa !15, !range !18
    #dbg_value(!DIArgList(i32 %old, i32 %n), !13, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !14)
  store atomic i32 %old, ptr %slot release, align 4, !note !19
  %swap = cmpxchg weak ptr %p, i32 0, i32 1 acq_rel monotonic, align 4
  %most = atomicrmw umax ptr %p, i32 %n syncscope("singlethread") seq_cst, align 4
  fence acquire
  %address = ptrtoaddr ptr %p to i64
  call void asm sideeffect "nop", "~{memory}"()
  ret i32 %most, !dbg !14
}

define void @control(i32 %n, ptr %to) personality ptr @personality {
entry:
  switch i32 %n, label %loop [
    i32 0, label %jump
    i32 1, label %throw
  ]

loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %done = icmp eq i32 %j, %n
  br i1 %done, label %far, label %loop, !prof !20, !llvm.loop !21

jump:                                             ; preds = %entry
  indirectbr ptr %to, [label %far]

throw:                                            ; preds = %entry
  %0 = invoke i32 (ptr, ...) @print(ptr nonnull @text, i32 %n) [ "tag"(i32 1) ]
          to label %never unwind label %pad

pad:                                              ; preds = %throw
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %caught

never:                                            ; preds = %throw
  unreachable

far:                                              ; preds = %jump, %loop
  tail call void @chosen()
  ret void
}

declare i32 @personality(...)

declare i32 @print(ptr, ...)

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #1

attributes #0 = { nounwind memory(argmem: read) uwtable "target-cpu"="x86-64" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!9}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "pair", scope: !2, file: !3, line: 1, type: !5, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "sample", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4)
!3 = !DIFile(filename: "sample.c", directory: "/src")
!4 = !{!0}
!5 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 128, elements: !6)
!6 = !{!7}
!7 = !DIDerivedType(tag: DW_TAG_member, name: "first", scope: !5, baseType: !8, size: 32)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !{i32 2, !"Debug Info Version", i32 3}
!10 = distinct !DISubprogram(name: "memory", scope: !3, file: !3, line: 3, type: !11, spFlags: DISPFlagDefinition, unit: !2)
!11 = !DISubroutineType(types: !12)
!12 = !{!8}
!13 = !DILocalVariable(name: "slot", scope: !10, file: !3, line: 4, type: !8)
!14 = !DILocation(line: 4, column: 7, scope: !10)
!15 = !{!16, !16, i64 0}
!16 = !{!"int", !17, i64 0}
!17 = !{!"root"}
!18 = !{i32 0, i32 10}
!19 = !{!"kept", null}
!20 = !{!"branch_weights", i32 1, i32 9}
!21 = distinct !{!21, !22}
!22 = !{!"llvm.loop.mustprogress"}
