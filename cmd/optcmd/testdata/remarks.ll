; RUN: ir-opt -p 'sweep<spare=b>' -pass-remarks='sw.*' -disable-output %s 2>&1 | FileCheck %s --check-prefix=PASSED --implicit-check-not=remark:
; PASSED: remark: f.c:3:7: removed a
; RUN: ir-opt -p 'sweep<spare=b>' -pass-remarks=other -pass-remarks-missed=sweep -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MISSED --implicit-check-not=remark:
; MISSED: remark: <unknown>:0:0: spared b
; RUN: ir-opt -p 'sweep<spare=b>' -pass-remarks-output=%t -disable-output %s 2>&1 | count 0
; RUN: FileCheck %s --check-prefix=YAML --match-full-lines < %t
; YAML:      --- !Passed
; YAML-NEXT: Pass: 'sweep'
; YAML-NEXT: Name: Passed
; YAML-NEXT: DebugLoc: { File: 'f.c', Line: 3, Column: 7 }
; YAML-NEXT: Function: 'f'
; YAML-NEXT: Args:
; YAML-NEXT:   - String: 'removed a'
; YAML-NEXT: ...
; YAML-NEXT: --- !Missed
; RUN: sed -e "s/@f(/@\"it's\"(/" -e 's/%%a =/%%"a\\0A..." =/' %s | ir-opt -p sweep -pass-remarks-output=- -disable-output \
; RUN:   | FileCheck %s --check-prefix=QUOTED
; QUOTED: Function: 'it''s'
; QUOTED: - String: "removed a\n..."
; RUN: ir-opt -p sweep -pass-remarks-output=- -pass-remarks-filter=other -disable-output %s | count 0
; RUN: ir-opt -p sweep -debug-pass-manager -disable-output %s 2>&1 | FileCheck %s --check-prefix=RUNS
; RUNS: Running pass: sweep on f
; RUN: ir-opt -strip-debug -S %s | FileCheck %s --check-prefix=STRIPPED --implicit-check-not='!dbg'
; STRIPPED: %a = add

define void @f(i32 %x) !dbg !3 {
  %a = add i32 %x, 1, !dbg !4
  %b = add i32 %x, 2
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 2, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 3, column: 7, scope: !3)
