;; REQUIRES: wat2wasm, wasm2wat
;; RUN: %assemble && ir-opt -S %t.wasm | FileCheck %s
(module
  (import "host" "visit" (func $visit (param i32)))

  ;; CHECK-LABEL: define i32 @"$sum"(
  ;; CHECK-NEXT: [[SUM:%.+]] = add i32 %x, 5
  ;; CHECK-NEXT: ret i32 [[SUM]]
  (func $sum (export "sum") (param $x i32) (result i32)
    (i32.sub (i32.wrap_i64 (i64.add (i64.extend_i32_u (local.get $x)) (i64.const 8))) (i32.const 3)))

  ;; CHECK-LABEL: define i32 @"$choose"(
  ;; CHECK-NEXT: [[BELOW:%.+]] = icmp slt i32 %x, %y
  ;; CHECK-NEXT: select i1 [[BELOW]], i32 %y, i32 %x
  (func $choose (export "choose") (param $x i32) (param $y i32) (result i32)
    (select (local.get $x) (local.get $y) (i32.eqz (i32.and (i32.lt_s (local.get $x) (local.get $y)) (i32.const 1)))))

  ;; The jump to state 2 goes straight there. The one to state 0 has to start the loop again.
  ;; CHECK-LABEL: define void @"$states"(
  ;; CHECK:      {{^}}[[LOOP:[0-9]+]]:
  ;; CHECK-NEXT:   phi i32 [ %state, %0 ], [ 0, %[[LAST:[0-9]+]] ]{{$}}
  ;; CHECK:        call void @"$visit"(i32 0)
  ;; CHECK-NEXT:   br label %[[LAST]]
  ;; CHECK:        call void @"$visit"(i32 2)
  ;; CHECK-NEXT:   br label %[[LOOP]]
  (func $states (export "states") (param $state i32)
    (loop $again
      (block $two
        (block $one
          (block $zero (br_table $zero $one $two (local.get $state)))
          (call $visit (i32.const 0))
          (local.set $state (i32.const 2))
          (br $again))
        (call $visit (i32.const 1)))
      (call $visit (i32.const 2))
      (local.set $state (i32.const 0))
      (br $again))))
