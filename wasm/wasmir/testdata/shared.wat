;; Another thread can grow a shared memory, and what it stored before that is then visible.
;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble && ir-opt -O2 -wasm-always-lower %t.wasm | %disassemble - | FileCheck %s
(module
  (memory 1 2 shared)

  ;; CHECK-LABEL: (func $wait
  ;; CHECK: memory.size
  ;; CHECK: loop
  ;; CHECK: memory.size
  (func $wait (export "wait") (local $pages i32)
    (local.set $pages (memory.size))
    (loop (br_if 0 (i32.eq (memory.size) (local.get $pages)))))

  ;; CHECK-LABEL: (func $sizeFirst
  ;; CHECK: memory.size
  ;; CHECK: i32.load
  (func $sizeFirst (export "sizeFirst") (result i32 i32) (local $pages i32)
    (local.set $pages (memory.size))
    (i32.load (i32.const 0))
    (local.get $pages))
)
