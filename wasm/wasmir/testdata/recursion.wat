;; Endless recursion overflows the stack, which is a trap. As a loop it would hang.
;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble && ir-opt -O2 -wasm-always-lower %t.wasm | %disassemble - | FileCheck %s --implicit-check-not=loop
(module
  ;; CHECK-LABEL: (func $descend
  ;; CHECK: call $descend
  (func $descend (export "descend") (call $descend))
)
