; RUN: ir-opt -S -verify-each -passes=argpromotion %s | FileCheck %s

@g = global i32 0

; CHECK: define internal i32 @sum(i32 [[A:%.*]], i32 [[B:%.*]]) {
; CHECK-NEXT: add i32 [[A]], [[B]]
define internal i32 @sum(ptr %p) {
  %second = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %second
  %a = load i32, ptr %p
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK: @written_first(ptr %p)
define internal i32 @written_first(ptr %p) {
  store i32 1, ptr @g
  %a = load i32, ptr %p
  ret i32 %a
}

; CHECK: @may_not_load(ptr noalias %p, i1 %c)
define internal i32 @may_not_load(ptr noalias %p, i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  %a = load i32, ptr %p
  ret i32 %a
no:
  ret i32 0
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: [[FIRST:%.*]] = load i32, ptr %p, align 4
; CHECK: call i32 @sum(i32 [[FIRST]],
define void @caller(ptr %p, i1 %c) {
  call i32 @sum(ptr %p)
  call i32 @written_first(ptr %p)
  call i32 @may_not_load(ptr %p, i1 %c)
  ret void
}
