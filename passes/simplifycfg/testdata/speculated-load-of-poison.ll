; RUN: ir-opt -passes=simplifycfg -verify-each -S %s | FileCheck %s

@a = global i32 0
@b = global i32 0

; That %x is not poison follows only from the load, where it is.
; CHECK-LABEL: @choice_may_be_poison(
; CHECK:         br i1 %c
; CHECK:         load i32
define i32 @choice_may_be_poison(i1 %c, i32 %x) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %first = icmp eq i32 %x, 1
  %p = select i1 %first, ptr @a, ptr @b
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 0, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @field(
; CHECK-NOT:     br
; CHECK:         select i1 %c, i32 %v, i32 0
define i32 @field(i1 %c, ptr align 4 dereferenceable(8) %base) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %p = getelementptr i8, ptr %base, i64 4
  %v = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %arm ], [ 0, %entry ]
  ret i32 %r
}
