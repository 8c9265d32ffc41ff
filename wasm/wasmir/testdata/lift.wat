;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble && ir-opt -S %t.wasm | FileCheck %s
(module
  (memory 1)
  (global $limit i32 (i32.const 7))
  (global $count (export "count") (mut i32) (i32.const 0))
  ;; CHECK: @memory = external global [0 x i8]
  ;; CHECK-NOT: limit
  ;; CHECK: @"$count" = external addrspace(257) global i32

  ;; The check of the farther word covers the nearer one.
  ;; CHECK-LABEL: define i32 @"$access"(i32 %p)
  ;; CHECK-NEXT: call void @llvm.wasm.bounds(i32 %p, i64 12)
  ;; CHECK-NEXT: [[BASE:%.+]] = getelementptr i8, ptr @memory, i32 %p
  ;; CHECK-NEXT: [[FAR:%.+]] = getelementptr nuw i8, ptr [[BASE]], i32 8
  ;; CHECK-NEXT: store i32 7, ptr [[FAR]], align 1
  ;; CHECK-NEXT: load i32, ptr [[BASE]], align 1
  (func $access (export "access") (param $p i32) (result i32)
    (i32.store offset=8 (local.get $p) (global.get $limit))
    (i32.load (local.get $p)))

  ;; CHECK-LABEL: define internal i32 @"$arithmetic"(
  ;; CHECK-NEXT: [[AMOUNT:%.+]] = and i32 %y, 31
  ;; CHECK-NEXT: shl i32 %x, [[AMOUNT]]
  ;; CHECK-NEXT: sdiv i32 {{.+}}, 3
  ;; CHECK-NEXT: call i32 @llvm.wasm.op.i32.div_s(i32 {{.+}}, i32 %y)
  (func $arithmetic (param $x i32) (param $y i32) (result i32)
    (i32.div_s (i32.div_s (i32.shl (local.get $x) (local.get $y)) (i32.const 3)) (local.get $y)))

  ;; CHECK-LABEL: define internal { float, float } @"$floats"(
  ;; CHECK-NEXT: [[PRODUCT:%.+]] = fmul float %x, 1.0
  ;; CHECK-NEXT: call float @llvm.canonicalize.f32(float [[PRODUCT]])
  ;; CHECK-NEXT: fneg float %x
  ;; CHECK-NEXT: insertvalue
  (func $floats (param $x f32) (result f32 f32)
    (f32.mul (local.get $x) (f32.const 1))
    (f32.neg (local.get $x)))

  ;; CHECK: declare i32 @llvm.wasm.op.i32.div_s(i32, i32) [[TRAPS:#[0-9]+]]
  ;; CHECK: attributes [[TRAPS]] = { nocallback nofree nosync nounwind memory(read) }
)
