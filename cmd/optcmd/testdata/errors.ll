; RUN: not ir-opt -p swep %s 2>&1 | FileCheck %s --check-prefix=PASS
; PASS: ir-opt: error: unknown pass name 'swep'; did you mean 'sweep'?
; RUN: not ir-opt -verify-eahc %s 2>&1 | FileCheck %s --check-prefix=FLAG
; FLAG: unknown flag '-verify-eahc'; did you mean '-verify-each'?
; RUN: not ir-opt -sweep %s 2>&1 | FileCheck %s --check-prefix=LEGACY
; LEGACY: to run that pass, write -passes=sweep
; RUN: not ir-opt -O2 -p sweep %s 2>&1 | FileCheck %s --check-prefix=BOTH
; BOTH: write -passes='default<O2>,sweep'
; RUN: not ir-opt -print-after=swep %s 2>&1 | FileCheck %s --check-prefix=PRINT
; PRINT: unknown pass 'swep'; did you mean 'sweep'?
; RUN: not ir-opt a.ll b.ll 2>&1 | FileCheck %s --check-prefix=TWO
; TWO: expected one input, but got 'a.ll' and 'b.ll'
; RUN: not ir-opt missing.ll 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: ir-opt: error: cannot open 'missing.ll':
; RUN: not ir-opt -S %s -o no/such/out.ll 2>&1 | FileCheck %s --check-prefix=WRITE
; WRITE: ir-opt: error: cannot write 'no/such/out.ll':

; A failure leaves an old output as it was.
; RUN: echo kept > %t && export TMPDIR=%T
; RUN: echo 'define i8 @f() { ret i8 %x }' | not ir-opt -o %t 2>&1 | FileCheck %s --check-prefix=SYNTAX
; SYNTAX: {{^}}<stdin>:1:25: error:
; RUN: not ir-opt -p behead %s -o %t 2>&1 | FileCheck %s --check-prefix=BROKEN
; BROKEN: ir-opt: error: a pass left invalid IR; -verify-each tells which
; RUN: not ir-opt -p sweep,behead -verify-each %s -o %t 2>&1 | FileCheck %s --check-prefix=BLAMED
; BLAMED: ir-opt: error: the pass 'behead' left invalid IR on f
; RUN: FileCheck %s --check-prefix=KEPT --match-full-lines < %t
; KEPT: kept

; The verify pass stops the run where it stands.
; RUN: not ir-opt -p behead,verify,sweep -print-before=sweep %s 2>&1 | FileCheck %s --check-prefix=BROKEN --implicit-check-not=Dump
; RUN: not ir-opt -p 'behead,verify<domtree>,sweep' -print-before=sweep %s 2>&1 | FileCheck %s --check-prefix=BROKEN --implicit-check-not=Dump

define i32 @f(i32 %x) {
  %a = add i32 %x, 1
  %b = add i32 %x, 2
  ret i32 %x
}

define i32 @g(i32 %x) {
  ret i32 %x
}
