; Something for every edit to remove.
source_filename = "sample.c"
target triple = "x86_64-unknown-linux-gnu"

$count = comdat any

@count = weak_odr global i32 5, comdat, align 4
@table = internal global [2 x ptr] [ptr @loop, ptr blockaddress(@loop, %exit)], section "tables"
@spare = global i8 1
@other_name = alias i32 (), ptr @main

declare void @sink(i32 noundef, ...)
declare i32 @personality(...)

define internal fastcc i32 @loop(i32 %n, ptr nonnull %p) #0 !dbg !4 {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
    #dbg_value(i32 %n, !7, !DIExpression(), !9)
    #dbg_value(ptr %p, !8, !DIExpression(), !9)
  br label %head

head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ], [ %next, %latch ]
  %loaded = load i32, ptr @count, !range !11, !dbg !9
  %scaled = shl nsw i32 %loaded, %i
  switch i32 %i, label %jump [
    i32 1, label %divide
    i32 2, label %exit
  ]

jump:
  br label %latch

divide:
  %quotient = sdiv exact i32 %scaled, 7
  br label %report

report:
  tail call void (i32, ...) @sink(i32 %quotient, ptr @table) [ "tag"(i32 %i) ]
  br label %latch

dead:
  %orphan = mul i32 %n, 3
  br label %latch

latch:
  %step = phi i32 [ 1, %jump ], [ %quotient, %report ], [ %orphan, %dead ]
  %next = add nuw i32 %i, %step
  switch i32 %next, label %head [
    i32 8, label %head
    i32 9, label %exit
  ]

exit:
  ret i32 %scaled
}

define i32 @catcher(i32 %x) personality ptr @personality {
entry:
  %r = invoke fastcc i32 @loop(i32 %x, ptr @count) to label %done unwind label %pad

pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e

done:
  ret i32 %r
}

define i32 @main() {
  %r = call i32 @catcher(i32 3)
  ret i32 %r
}

attributes #0 = { noinline nounwind "frame-pointer"="all" }

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!notes = !{!3, !11}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "sample.c", directory: "/")
!3 = !{}
!4 = distinct !DISubprogram(name: "loop", file: !2, type: !5, spFlags: DISPFlagDefinition, unit: !1, retainedNodes: !6)
!5 = !DISubroutineType(types: !{!10})
!6 = !{!7, !8}
!7 = !DILocalVariable(name: "wanted", scope: !4, type: !10)
!8 = !DILocalVariable(name: "other", scope: !4, type: !10)
!9 = !DILocation(line: 1, scope: !4)
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = !{i32 0, i32 9}
