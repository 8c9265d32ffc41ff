;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble && ir-opt -O2 -wasm-always-lower %t.wasm | %disassemble - | FileCheck %s
(module
  (type $unary (func (param i32) (result i32)))
  (table $table 2 funcref)

  ;; The product of a signaling NaN is quiet.
  ;; CHECK-LABEL: (func $timesOne
  ;; CHECK: f32.mul)
  (func $timesOne (export "timesOne") (param f32) (result f32)
    (f32.mul (local.get 0) (f32.const 1)))

  ;; CHECK-LABEL: (func $folds
  ;; CHECK-NEXT: f64.const 0x1.8p+1 (;=3;))
  (func $folds (export "folds") (result f64)
    (f64.add (f64.const 1) (f64.sqrt (f64.const 4))))

  ;; CHECK-LABEL: (func $unusedDivisionStillTraps
  ;; CHECK: i32.div_u
  ;; CHECK-NEXT: drop)
  (func $unusedDivisionStillTraps (export "unusedDivisionStillTraps") (param i32)
    (drop (i32.div_u (i32.const 1) (local.get 0))))

  ;; The input has no sign-extension instructions, so neither has the output.
  ;; CHECK-LABEL: (func $extends
  ;; CHECK: i32.shl
  ;; CHECK: i32.shr_s)
  (func $extends (export "extends") (param i32) (result i32)
    (i32.shr_s (i32.shl (local.get 0) (i32.const 24)) (i32.const 24)))

  ;; CHECK-LABEL: (func $vectors
  ;; CHECK-NEXT: local.get 0
  ;; CHECK-NEXT: v128.const i32x4 0x00000001 0x00000002 0x00000003 0x00000004
  ;; CHECK-NEXT: i8x16.shuffle 0 1 2 3 4 5 6 7 16 17 18 19 20 21 22 31
  ;; CHECK-NEXT: i32x4.extract_lane 2)
  (func $vectors (export "vectors") (param v128) (result i32)
    (drop (i32x4.add (local.get 0) (local.get 0)))
    (i32x4.extract_lane 2 (i8x16.shuffle 0 1 2 3 4 5 6 7 16 17 18 19 20 21 22 31 (local.get 0) (v128.const i32x4 1 2 3 4))))

  ;; CHECK-LABEL: (func $references
  ;; CHECK: ref.null func
  ;; CHECK: ref.func $folds
  ;; CHECK: select (result funcref)
  ;; CHECK-NEXT: table.set
  (func $references (export "references") (param i32)
    (table.set $table (i32.const 1) (select (result funcref) (ref.null func) (ref.func $folds) (local.get 0))))

  ;; CHECK-LABEL: (func $tail
  ;; CHECK: return_call_indirect
  (func $tail (export "tail") (param i64) (result i32)
    (return_call_indirect (type $unary) (i32.wrap_i64 (local.get 0)) (i32.const 0)))

  ;; CHECK-LABEL: (func $loop
  ;; CHECK-NEXT: (local i32)
  ;; CHECK-NEXT: loop
  ;; CHECK-NOT: block
  ;; CHECK: br_if 0
  ;; CHECK-NEXT: end
  (func $loop (export "loop") (param $n i32) (result i32) (local $unused i64) (local $x i32) (local $copy i32)
    (local.set $x (i32.const 0))
    (block
      (loop
        (local.set $copy (i32.xor (i32.mul (local.get $x) (i32.const 33)) (local.get $n)))
        (local.set $x (local.get $copy))
        (br_if 1 (i32.eqz (local.tee $n (i32.shr_u (local.get $n) (i32.const 1)))))
        (br 0)))
    (local.get $x))
)
