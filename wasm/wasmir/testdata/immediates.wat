;; Operations that differ only in an immediate stay apart.
;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble && ir-opt -O2 -wasm-always-lower %t.wasm | %disassemble - | FileCheck %s
(module
  (memory 1)
  (table $a 1 externref)
  (table $b 1 externref)
  (elem $e externref (ref.null extern))
  (global $vector v128 (v128.const i64x2 5 6))

  ;; CHECK-LABEL: (func $tables
  ;; CHECK: table.copy $a $b
  ;; CHECK: table.copy $b $a
  ;; CHECK: table.init $b $e
  ;; CHECK: table.fill $b
  ;; CHECK: table.get $a
  ;; CHECK: table.grow $b
  ;; CHECK: table.get $a
  ;; CHECK: ref.is_null
  (func $tables (export "tables") (param $i i32) (param $r externref) (result i32)
    (table.copy $a $b (local.get $i) (local.get $i) (local.get $i))
    (table.copy $b $a (local.get $i) (local.get $i) (local.get $i))
    (table.init $b $e (local.get $i) (local.get $i) (local.get $i))
    (table.fill $b (local.get $i) (local.get $r) (local.get $i))
    (drop (table.grow $b (table.get $a (local.get $i)) (local.get $i)))
    (ref.is_null (table.get $a (local.get $i))))

  ;; CHECK-LABEL: (func $lanes
  ;; CHECK: v128.const i32x4 0x00000005 0x00000000 0x00000006 0x00000000
  ;; CHECK: v128.load8_lane 1
  ;; CHECK: v128.load8_lane 2
  ;; CHECK: v128.load8_lane offset=4 2
  (func $lanes (export "lanes") (param $p i32) (result v128 v128 v128)
    (v128.load8_lane 1 (local.get $p) (global.get $vector))
    (v128.load8_lane 2 (local.get $p) (global.get $vector))
    (v128.load8_lane offset=4 2 (local.get $p) (global.get $vector)))
)
