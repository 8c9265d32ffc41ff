; RUN: ir-opt -S -verify-each -passes=lower-expect %s | FileCheck %s --implicit-check-not='call i'

; CHECK-LABEL: @unlikely(
; CHECK: %c = icmp ne i64 %x, 0
; CHECK: br i1 %c, label %a, label %b, !prof [[COLD:![0-9]+]]
define void @unlikely(i64 %x) {
  %e = call i64 @llvm.expect.i64(i64 %x, i64 0)
  %c = icmp ne i64 %e, 0
  br i1 %c, label %a, label %b
a:
  ret void
b:
  ret void
}

; CHECK-LABEL: @likely_case(
; CHECK: ], !prof [[CASE:![0-9]+]]
define void @likely_case(i32 %x) {
  %e = call i32 @llvm.expect.i32(i32 %x, i32 7)
  switch i32 %e, label %a [ i32 1, label %b
                            i32 7, label %b ]
a:
  ret void
b:
  ret void
}

; CHECK-LABEL: @probability(
; CHECK: select i1 %x, i8 1, i8 2, !prof [[MOSTLY:![0-9]+]]
define i8 @probability(i1 %x) {
  %e = call i1 @llvm.expect.with.probability.i1(i1 %x, i1 true, double 0.75)
  %r = select i1 %e, i8 1, i8 2
  ret i8 %r
}

; If "p && q" is expected, so is p.
; CHECK-LABEL: @short_circuit(
; CHECK: br i1 %p, label %rhs, label %join, !prof [[HOT:![0-9]+]]
define i64 @short_circuit(i1 %p, i1 %q) {
entry:
  br i1 %p, label %rhs, label %join
rhs:
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %q, %rhs ]
  %wide = zext i1 %both to i64
  %e = call i64 @llvm.expect.i64(i64 %wide, i64 1)
  ret i64 %e
}

; CHECK: [[COLD]] = !{!"branch_weights", !"expected", i32 1, i32 2000}
; CHECK: [[CASE]] = !{!"branch_weights", !"expected", i32 1, i32 1, i32 2000}
; CHECK: [[MOSTLY]] = !{!"branch_weights", !"expected", i32 1610612736, i32 536870913}
; CHECK: [[HOT]] = !{!"branch_weights", !"expected", i32 2000, i32 1}
