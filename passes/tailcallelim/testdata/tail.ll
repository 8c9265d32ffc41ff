; RUN: ir-opt -S -verify-each -passes=tailcallelim %s | FileCheck %s
; RUN: ir-opt -S -passes=tailcallelim %s -o %t.ll
; RUN: ir-run %t.ll

declare void @reads(ptr captures(none))
declare void @keeps(ptr)
declare void @other()

; CHECK-LABEL: @factorial(
; CHECK:       tailrecurse:
; CHECK-NOT:     call
; CHECK-NOT:     nsw
; CHECK:       {{^[}]}}
define i32 @factorial(i32 %n) {
entry:
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
more:
  %m = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %m)
  %product = mul nsw i32 %rest, %n
  br label %done
done:
  %r = phi i32 [ 1, %entry ], [ %product, %more ]
  ret i32 %r
}

; CHECK-LABEL: @not_associative(
; CHECK:         tail call i32 @not_associative(
define i32 @not_associative(i32 %n) {
  %rest = call i32 @not_associative(i32 %n)
  %r = sub i32 %n, %rest
  ret i32 %r
}

; CHECK-LABEL: @lent(
; CHECK:  {{^}}  call void @reads(
; CHECK-NEXT:    tail call void @other(
define void @lent() {
  %slot = alloca i32
  call void @reads(ptr %slot)
  call void @other()
  ret void
}

; CHECK-LABEL: @escaped(
; CHECK-NOT:     tail
; CHECK:         ret void
define void @escaped() {
  %slot = alloca i32
  call void @keeps(ptr %slot)
  call void @escaped()
  ret void
}

define i32 @main() {
  %r = call i32 @factorial(i32 5)
  %status = sub i32 %r, 120
  ret i32 %status
}
