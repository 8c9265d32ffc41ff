;; Code that a baseline compiler runs as fast as the input: no select for abs, and no local for an i32 constant.
;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble && ir-opt -O2 -wasm-always-lower %t.wasm | %disassemble - | FileCheck %s --implicit-check-not=select
(module
  (import "host" "use" (func $use (param i32 i64)))

  ;; CHECK-LABEL: (func $magnitude
  ;; CHECK: i32.shr_s
  (func $magnitude (export "magnitude") (param $x i32) (result i32)
    (select (i32.sub (i32.const 0) (local.get $x)) (local.get $x) (i32.lt_s (local.get $x) (i32.const 0))))

  ;; CHECK-LABEL: (func $constants
  ;; CHECK: i64.const 1000000000000
  ;; CHECK-COUNT-2: i32.const 1000000000
  ;; CHECK-NOT: i64.const
  (func $constants (export "constants")
    (call $use (i32.const 1000000000) (i64.const 1000000000000))
    (call $use (i32.const 1000000000) (i64.const 1000000000000))
    (call $use (i32.const 1000000000) (i64.const 1000000000000)))
)
