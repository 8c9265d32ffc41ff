;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble
;; RUN: printf '\0\015\013.debug_infoX\0\012\004notehello' >> %t.wasm
;; RUN: ir-opt -O2 -stats %t.wasm -o %t.out 2>&1 | FileCheck %s --check-prefix=SAYS
;; RUN: %disassemble %t.out | FileCheck %s --implicit-check-not=unused --implicit-check-not=small
;; RUN: grep -q notehello %t.out && not grep -q debug_info %t.out
;; RUN: ir-opt -O2 -stats -wasm-always-lower %t.wasm -o %t.out 2>&1 | FileCheck %s --check-prefix=ALWAYS --implicit-check-not=kept
;; RUN: head -c 40 %t.wasm > %t.cut && not ir-opt %t.cut -o %t.out 2>&1 | FileCheck %s --check-prefix=CUT
;; RUN: not ir-opt -mtriple=x86_64 %t.wasm -o %t.out 2>&1 | FileCheck %s --check-prefix=TRIPLE
;; RUN: not ir-opt -passes=internalize %t.wasm -o %t.out 2>&1 | FileCheck %s --check-prefix=HIDDEN

;; SAYS: warning: dropped the custom sections that describe the old code: ".debug_info"
;; SAYS: 3 wasm - bodies lowered
;; SAYS-NEXT: 1 wasm - identical functions merged
;; SAYS-NEXT: 1 wasm - original bodies kept
;; ALWAYS: 4 wasm - bodies lowered
;; CUT: error: {{.*}}.cut: offset 0x
;; TRIPLE: error: {{.*}} the triple and data layout of WebAssembly cannot be replaced
;; HIDDEN: error: {{.*}} removed or internalized @"$twin"
(module
  ;; CHECK: (import "host" "never" (func $never
  (import "host" "never" (func $never))
  (global $unusedGlobal (mut i32) (i32.const 0))
  (table 2 funcref)
  (elem (i32.const 0) $twin $other)
  (func $unusedFunction (result i32) (global.get $unusedGlobal))
  (func $small (param i32) (result i32) (i32.add (local.get 0) (i32.const 1)))

  ;; CHECK: (func $twin
  ;; CHECK-NOT: (func $other
  (func $twin (param i32) (result i32) (i32.mul (local.get 0) (i32.const 5)))
  (func $other (param i32) (result i32) (i32.add (local.get 0) (i32.shl (local.get 0) (i32.const 2))))

  ;; CHECK-LABEL: (func $main
  ;; CHECK-NEXT: i32.const 3
  ;; CHECK-NEXT: local.get $which
  ;; CHECK-NEXT: call_indirect
  (func $main (export "main") (param $which i32) (result i32)
    (call_indirect (param i32) (result i32) (call $small (call $small (i32.const 1))) (local.get $which)))

  ;; The quotient takes more bytes than the division.
  ;; CHECK-LABEL: (func $compact
  ;; CHECK: i64.div_u
  (func $compact (export "compact") (result i64)
    (i64.div_u (i64.const -1) (i64.const 3)))
)
