; With samesign, even an equality depends on the sign of its operand.
; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare i32 @memcmp(ptr, ptr, i64)

; CHECK-LABEL: @sign_of_memcmp(
; CHECK: call i32 @memcmp(
define i1 @sign_of_memcmp(ptr %p, ptr %q, i64 %n) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 %n)
  %same = icmp samesign eq i32 %order, 0
  ret i1 %same
}

; CHECK-LABEL: @sign_of_base(
; CHECK: icmp eq ptr %p, null
define i1 @sign_of_base(ptr %p, i64 %i) {
  %q = getelementptr inbounds i8, ptr %p, i64 %i
  %null = icmp samesign eq ptr %q, null
  ret i1 %null
}
