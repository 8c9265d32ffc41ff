;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble && ir-opt -O2 -wasm-always-lower %t.wasm | %disassemble - | FileCheck %s
(module
  (import "host" "a" (global $a (mut i32)))
  (import "host" "b" (global $b (mut i32)))
  (memory (export "memory") 1)

  ;; CHECK-LABEL: (func $forward
  ;; CHECK-NEXT: local.get $p
  ;; CHECK-NEXT: local.get $v
  ;; CHECK-NEXT: i32.store offset=4
  ;; CHECK-NEXT: local.get $v)
  (func $forward (export "forward") (param $p i32) (param $v i32) (result i32)
    (i32.store offset=4 (local.get $p) (i32.const 1))
    (i32.store offset=4 (local.get $p) (local.get $v))
    (i32.load offset=4 (local.get $p)))

  ;; CHECK-LABEL: (func $storeBeforeTrap
  ;; CHECK: i32.store
  ;; CHECK: i32.load
  ;; CHECK: i32.store
  (func $storeBeforeTrap (export "storeBeforeTrap") (param $p i32)
    (i32.store (i32.const 0) (i32.const 1))
    (drop (i32.load (local.get $p)))
    (i32.store (i32.const 0) (i32.const 2)))

  ;; CHECK-LABEL: (func $unusedLoadStillTraps
  ;; CHECK-NEXT: local.get $p
  ;; CHECK-NEXT: i32.load8_u offset=7
  ;; CHECK-NEXT: drop)
  (func $unusedLoadStillTraps (export "unusedLoadStillTraps") (param $p i32)
    (drop (i64.load (local.get $p))))

  ;; Both arms have checked the address, so nothing is left of the load.
  ;; CHECK-LABEL: (func $knownOnBothArms
  ;; CHECK-NOT: load
  (func $knownOnBothArms (export "knownOnBothArms") (param $p i32) (param $c i32) (result i32)
    (if (local.get $c)
      (then (i32.store (local.get $p) (i32.const 1)))
      (else (global.set $a (i32.const 0)) (i32.store (local.get $p) (local.get $p))))
    (i32.load (local.get $p)))

  ;; The addition may wrap, and an offset would not.
  ;; CHECK-LABEL: (func $wraps
  ;; CHECK-NEXT: local.get $p
  ;; CHECK-NEXT: i32.const 8
  ;; CHECK-NEXT: i32.add
  ;; CHECK-NEXT: i32.load)
  (func $wraps (export "wraps") (param $p i32) (result i32)
    (i32.load (i32.add (local.get $p) (i32.const 8))))

  ;; CHECK-LABEL: (func $cannotWrap
  ;; CHECK: i32.store offset=12
  ;; CHECK-NEXT: local.get $p
  ;; CHECK-NEXT: i32.load offset=8)
  (func $cannotWrap (export "cannotWrap") (param $p i32) (result i32)
    (i32.store offset=12 (local.get $p) (i32.const 0))
    (i32.load (i32.add (local.get $p) (i32.const 8))))

  ;; The host may supply one global for both imports.
  ;; CHECK-LABEL: (func $importsMayAlias
  ;; CHECK: global.set $b
  ;; CHECK-NEXT: global.get $a)
  (func $importsMayAlias (export "importsMayAlias") (result i32)
    (global.set $a (i32.const 1))
    (global.set $b (i32.const 2))
    (global.get $a))

  ;; CHECK-LABEL: (func $grows
  ;; CHECK-NEXT: memory.size
  ;; CHECK: memory.grow
  ;; CHECK: memory.size
  (func $grows (export "grows") (result i32)
    (memory.size)
    (drop (memory.grow (i32.const 1)))
    (i32.sub (memory.size)))

  ;; CHECK-LABEL: (func $atomics
  ;; CHECK-COUNT-2: i32.atomic.load offset=4
  (func $atomics (export "atomics") (param $p i32) (result i32)
    (i32.sub (i32.atomic.load offset=4 (local.get $p)) (i32.atomic.load offset=4 (local.get $p))))
)
