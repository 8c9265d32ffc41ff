; Bitcode is written unless text is asked for, and every command reads it.
; RUN: ir-opt %s -o %t.bc
; RUN: ir-opt %s > %t.piped
; RUN: cmp %t.bc %t.piped
; RUN: head -c 2 %t.bc | FileCheck %s --check-prefix=MAGIC --match-full-lines
; MAGIC: BC

; RUN: ir-opt -S %t.bc | FileCheck %s
; RUN: ir-opt < %t.bc | ir-opt -o %t.ll
; RUN: FileCheck %s < %t.ll
; CHECK: define i32 @main() {

; RUN: ir-run %t.bc
; RUN: ir-tv %s %t.bc

; A damaged file gets an offset, and the old output stays.
; RUN: head -c 100 %t.bc | not ir-opt -o %t.bc 2>&1 | FileCheck %s --check-prefix=SHORT
; RUN: cmp %t.bc %t.piped
; SHORT: <stdin>: error: offset 0x{{[0-9a-f]+}}: the input is cut short

; The constant expressions that LLVM no longer has become instructions.
; RUN: ir-run %S/../../../ir/bitcode/testdata/old/expressions.bc && false || test $? = 42

define i32 @main() {
  ret i32 0
}
