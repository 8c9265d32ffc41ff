;; ipsccp moves the result into the caller and stops returning it. The caller's original body is
;; smaller, but would use that result.
;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble && ir-opt -passes=ipsccp %t.wasm | %disassemble - | FileCheck %s
(module
  (import "host" "effect" (func $effect))
  (func $callee (result i64) (call $effect) (i64.const 12345678))

  ;; CHECK-LABEL: (func $main
  ;; CHECK-NEXT: call $callee
  ;; CHECK-NEXT: drop
  ;; CHECK-NEXT: i64.const 12345678)
  (func $main (export "main") (result i64) (call $callee))
)
