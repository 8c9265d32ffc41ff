; RUN: ir-opt -S -verify-each -passes=early-cse %s | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: ir-opt -S -verify-each -passes='early-cse<memssa>' %s | FileCheck %s --check-prefixes=CHECK,MEMSSA

; CHECK-LABEL: @commuted(
; CHECK: ret i32 0
define i32 @commuted(i32 %x, i32 %y) {
  %a = mul i32 %x, %y
  %b = mul i32 %y, %x
  %d = xor i32 %a, %b
  ret i32 %d
}

; CHECK-LABEL: @opposite_condition(
; CHECK: ret i1 false
define i1 @opposite_condition(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  br i1 %less, label %yes, label %no
yes:
  %not = icmp sle i32 %y, %x
  ret i1 %not
no:
  ret i1 true
}

; CHECK-LABEL: @across_other_store(
; PLAIN: ret i32 %v
; MEMSSA: ret i32 1
define i32 @across_other_store(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @stores(
; CHECK-NEXT: store i32 2, ptr %p
; CHECK-NEXT: %v = load i32, ptr %q
; CHECK-NEXT: store i32 3, ptr %p
define i32 @stores(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  %v = load i32, ptr %q
  store i32 %v, ptr %q
  store i32 3, ptr %p
  ret i32 %v
}
