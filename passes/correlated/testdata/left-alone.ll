; RUN: ir-opt -passes=correlated-propagation -S %s | FileCheck %s

; The condition holds on one way into the block only.
define i1 @edge_does_not_dominate(i32 %x) {
; CHECK-LABEL: define i1 @edge_does_not_dominate(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[SMALL:%.*]] = icmp ult i32 [[X]], 10
; CHECK-NEXT:    br i1 [[SMALL]], label %[[JOIN:.*]], label %[[OTHER:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[OTHER]]:
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[JOIN]]:
; CHECK-NEXT:    [[AGAIN:%.*]] = icmp ult i32 [[X]], 10
; CHECK-NEXT:    ret i1 [[AGAIN]]
; CHECK-NEXT:  }
;
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %join, label %other
other:
  br label %join
join:
  %again = icmp ult i32 %x, 10
  ret i1 %again
}

define i1 @sum_may_wrap(i8 %x) {
; CHECK-LABEL: define i1 @sum_may_wrap(
; CHECK-SAME: i8 [[X:%.*]]) {
; CHECK-NEXT:    [[LARGE:%.*]] = icmp ugt i8 [[X]], 100
; CHECK-NEXT:    br i1 [[LARGE]], label %[[THEN:.*]], label %[[ELSE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    [[NEXT:%.*]] = add i8 [[X]], 100
; CHECK-NEXT:    [[LARGER:%.*]] = icmp ugt i8 [[NEXT]], -56
; CHECK-NEXT:    ret i1 [[LARGER]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ELSE]]:
; CHECK-NEXT:    ret i1 false
; CHECK-NEXT:  }
;
  %large = icmp ugt i8 %x, 100
  br i1 %large, label %then, label %else
then:
  %next = add i8 %x, 100
  %larger = icmp ugt i8 %next, 200
  ret i1 %larger
else:
  ret i1 false
}

; In 8 bits, -128 / -1 would be undefined.
define i16 @quotient_needs_a_ninth_bit(i16 range(i16 -128, 128) %x, i16 range(i16 -128, 128) %y) {
; CHECK-LABEL: define i16 @quotient_needs_a_ninth_bit(
; CHECK-SAME: i16 range(i16 -128, 128) [[X:%.*]], i16 range(i16 -128, 128) [[Y:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = sdiv i16 [[X]], [[Y]]
; CHECK-NEXT:    ret i16 [[R]]
; CHECK-NEXT:  }
;
  %r = sdiv i16 %x, %y
  ret i16 %r
}

; Equal addresses need not belong to one object.
define ptr @equal_pointers(ptr %p, ptr %q) {
; CHECK-LABEL: define ptr @equal_pointers(
; CHECK-SAME: ptr [[P:%.*]], ptr [[Q:%.*]]) {
; CHECK-NEXT:    [[SAME:%.*]] = icmp eq ptr [[P]], [[Q]]
; CHECK-NEXT:    br i1 [[SAME]], label %[[THEN:.*]], label %[[ELSE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    ret ptr [[P]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ELSE]]:
; CHECK-NEXT:    ret ptr null
; CHECK-NEXT:  }
;
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  ret ptr %p
else:
  ret ptr null
}

define i1 @counter_goes_round(i1 %again) {
; CHECK-LABEL: define i1 @counter_goes_round(
; CHECK-SAME: i1 [[AGAIN:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    [[I:%.*]] = phi i8 [ 1, %[[ENTRY]] ], [ [[NEXT:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[NEXT]] = add i8 [[I]], 1
; CHECK-NEXT:    br i1 [[AGAIN]], label %[[LOOP]], label %[[DONE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[DONE]]:
; CHECK-NEXT:    [[ZERO:%.*]] = icmp eq i8 [[I]], 0
; CHECK-NEXT:    ret i1 [[ZERO]]
; CHECK-NEXT:  }
;
entry:
  br label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  br i1 %again, label %loop, label %done
done:
  %zero = icmp eq i8 %i, 0
  ret i1 %zero
}
