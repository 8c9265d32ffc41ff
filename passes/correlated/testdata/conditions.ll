; What a branch says of a value decides later comparisons, selects, phis and switches.
; RUN: ir-opt -passes=correlated-propagation -S %s | FileCheck %s

declare void @use(ptr)

define i1 @implied(i32 %x) {
; CHECK-LABEL: define i1 @implied(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[SMALL:%.*]] = icmp ult i32 [[X]], 10
; CHECK-NEXT:    br i1 [[SMALL]], label %[[THEN:.*]], label %[[ELSE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    [[NEXT:%.*]] = add nuw nsw i32 [[X]], 5
; CHECK-NEXT:    ret i1 true
; CHECK-EMPTY:
; CHECK-NEXT:  [[ELSE]]:
; CHECK-NEXT:    ret i1 false
; CHECK-NEXT:  }
;
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %else
then:
  %next = add i32 %x, 5
  %fits = icmp slt i32 %next, 15
  ret i1 %fits
else:
  %zero = icmp eq i32 %x, 0
  ret i1 %zero
}

define i1 @same_sign(i8 %a, i8 %b) {
; CHECK-LABEL: define i1 @same_sign(
; CHECK-SAME: i8 [[A:%.*]], i8 [[B:%.*]]) {
; CHECK-NEXT:    [[X:%.*]] = zext i8 [[A]] to i32
; CHECK-NEXT:    [[Y:%.*]] = zext i8 [[B]] to i32
; CHECK-NEXT:    [[LESS:%.*]] = icmp samesign ult i32 [[X]], [[Y]]
; CHECK-NEXT:    ret i1 [[LESS]]
; CHECK-NEXT:  }
;
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %less = icmp slt i32 %x, %y
  ret i1 %less
}

define i32 @phi_of_tested_value(i32 noundef %x) {
; CHECK-LABEL: define i32 @phi_of_tested_value(
; CHECK-SAME: i32 noundef [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[ZERO:%.*]] = icmp eq i32 [[X]], 0
; CHECK-NEXT:    br i1 [[ZERO]], label %[[JOIN:.*]], label %[[OTHER:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[OTHER]]:
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[JOIN]]:
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
;
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %join, label %other
other:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %x, %other ]
  ret i32 %r
}

define i32 @select_at_use(i1 %c, i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @select_at_use(
; CHECK-SAME: i1 [[C:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[ELSE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ELSE]]:
; CHECK-NEXT:    ret i32 0
; CHECK-NEXT:  }
;
  %picked = select i1 %c, i32 %x, i32 %y
  br i1 %c, label %then, label %else
then:
  ret i32 %picked
else:
  ret i32 0
}

define i32 @dead_cases(i32 %x) {
; CHECK-LABEL: define i32 @dead_cases(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[LOW:%.*]] = and i32 [[X]], 1
; CHECK-NEXT:    switch i32 [[LOW]], label %[[DEFAULT_UNREACHABLE:.*]] [
; CHECK-NEXT:      i32 0, label %[[EVEN:.*]]
; CHECK-NEXT:      i32 1, label %[[ODD:.*]]
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  [[DEFAULT_UNREACHABLE]]:
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  [[EVEN]]:
; CHECK-NEXT:    ret i32 10
; CHECK-EMPTY:
; CHECK-NEXT:  [[ODD]]:
; CHECK-NEXT:    ret i32 11
; CHECK-NEXT:  }
;
  %low = and i32 %x, 1
  switch i32 %low, label %otherwise [
    i32 0, label %even
    i32 1, label %odd
    i32 2, label %never
  ]
even:
  ret i32 10
odd:
  ret i32 11
never:
  ret i32 12
otherwise:
  ret i32 13
}

define void @non_null_argument(ptr %p) {
; CHECK-LABEL: define void @non_null_argument(
; CHECK-SAME: ptr [[P:%.*]]) {
; CHECK-NEXT:    [[NULL:%.*]] = icmp eq ptr [[P]], null
; CHECK-NEXT:    br i1 [[NULL]], label %[[DONE:.*]], label %[[CALL:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[CALL]]:
; CHECK-NEXT:    call void @use(ptr nonnull [[P]])
; CHECK-NEXT:    br label %[[DONE]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[DONE]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %call
call:
  call void @use(ptr %p)
  br label %done
done:
  ret void
}
