; RUN: ir-opt -p sweep -print-before=sweep -print-after-all -filter-print-funcs=f -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=AROUND --implicit-check-not=@g
; AROUND:      ; *** IR Dump Before sweep on f ***
; AROUND:        %a = add
; AROUND:      ; *** IR Dump After sweep on f ***
; AROUND-NEXT: define i32 @f(
; AROUND-NEXT:   ret i32 %x

; RUN: ir-opt -p 'sweep<spare=b>' -print-changed=diff -disable-output %s 2>&1 | FileCheck %s --check-prefix=DIFF
; DIFF:      *** IR Dump After sweep on f ***
; DIFF-NEXT: {{^ }}define i32 @f(
; DIFF-NEXT: {{^-}} %a = add
; DIFF-NEXT: {{^ }}%b = add
; DIFF:      *** IR Dump After sweep on g omitted because no change ***

; RUN: ir-opt -p 'cgscc(sweep)' -print-changed=quiet -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=QUIET --implicit-check-not='on g' --implicit-check-not=add
; QUIET: *** IR Dump After sweep on f ***

; RUN: ir-opt -p 'sweep<spare=b>,verify,sweep' -opt-bisect-limit=1 -S %s 2>&1 | FileCheck %s --check-prefix=BISECT
; BISECT:      BISECT: running pass (1) sweep on f
; BISECT-NEXT: BISECT: NOT running pass (2) sweep on f
; BISECT-NEXT: BISECT: NOT running pass (3) sweep on g
; BISECT:      define i32 @f(
; BISECT-NEXT:   %b = add

; RUN: ir-opt -p sweep -stats -time-passes -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS
; STATS: Seconds Share Runs Changes Name
; STATS-NEXT: % 2 1 sweep
; STATS: ... Statistics Collected ...
; STATS: 2 sweep - additions removed
; RUN: ir-opt -p sweep -stats-json -info-output-file=%t -disable-output %s
; RUN: FileCheck %s --check-prefix=JSON < %t
; JSON: "sweep.additions removed": 2

; RUN: ir-opt -p 'verify,tidy<O2>' -print-pipeline-passes | FileCheck %s --check-prefix=PIPELINE --match-full-lines
; PIPELINE: verify,function(sweep)
; RUN: ir-opt -print-passes | FileCheck %s --check-prefix=LIST
; LIST: Function passes:
; LIST:   sweep<spare=LIST>
; RUN: ir-opt -version | FileCheck %s --check-prefix=VERSION
; VERSION: ir-opt {{.*}} LLVM 22
; RUN: ir-opt -help-hidden | FileCheck %s --check-prefix=HELP
; HELP: -sweep-spare

define i32 @f(i32 %x) {
  %a = add i32 %x, 1
  %b = add i32 %x, 2
  ret i32 %x
}

define i32 @g(i32 %x) {
  ret i32 %x
}
