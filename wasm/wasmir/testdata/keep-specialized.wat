;; The first call is inlined, and ipsccp then makes the callee take 2 for granted. The caller's original
;; body is smaller, but would pass 0.
;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble && ir-opt -passes='cgscc(inline),ipsccp' %t.wasm | %disassemble - | FileCheck %s
(module
  (memory 1)
  (func $scale (param $by i32) (param $p i32)
    (if (i32.eqz (local.get $by)) (then (i32.store offset=300 (local.get $p) (i32.const 100000)) (return)))
    (i32.store (local.get $p) (i32.mul (i32.load (local.get $p)) (local.get $by)))
    (i32.store offset=8 (local.get $p) (i32.mul (i32.load offset=8 (local.get $p)) (local.get $by)))
    (i32.store offset=16 (local.get $p) (i32.mul (i32.load offset=16 (local.get $p)) (local.get $by)))
    (i32.store offset=24 (local.get $p) (i32.mul (i32.load offset=24 (local.get $p)) (local.get $by))))

  ;; CHECK-LABEL: (func $main
  ;; CHECK: i32.store offset=300
  ;; CHECK-COUNT-2: call $scale
  ;; CHECK-NOT: call
  (func $main (export "main") (param $p i32)
    (call $scale (i32.const 0) (local.get $p))
    (call $scale (i32.const 2) (local.get $p))
    (call $scale (i32.const 2) (local.get $p)))
)
