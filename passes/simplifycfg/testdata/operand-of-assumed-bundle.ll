; A division that only an assumption needs goes with that, and is not run ahead of its branch.
; RUN: ir-opt -passes=simplifycfg -S %s | FileCheck %s

declare void @effect()

; CHECK-LABEL: @size_is_a_quotient(
; CHECK-NOT: udiv
; CHECK: select i1 %c, i32 1, i32 2
define i32 @size_is_a_quotient(i1 %c, i1 %d, ptr %p, i64 %total, i64 %parts) {
entry:
  br i1 %d, label %head, label %join
head:
  call void @effect()
  br i1 %c, label %arm, label %join
arm:
  %size = udiv i64 %total, %parts
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 %size) ]
  br label %join
join:
  %r = phi i32 [ 1, %arm ], [ 2, %head ], [ 3, %entry ]
  ret i32 %r
}
