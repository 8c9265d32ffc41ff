; RUN: ir-opt -passes=correlated-propagation -S %s | FileCheck %s

declare i1 @more(i8)
declare void @use(i8)

; The addition at the top finds that %high is 0 or poison. Once %y has taken the place of %p it is never
; poison, but it is not always 0 either.
; CHECK-LABEL: @poison_goes(
; CHECK: %high = lshr i8 %y, 4
; CHECK: %q = phi i8 [ %high, %merge ], [ 0, %other ]
define void @poison_goes(i8 noundef %y, i1 %c, i1 %d) {
entry:
  br label %loop
loop:
  %last = phi i8 [ 0, %entry ], [ %high, %join ]
  %next = add i8 %last, 1
  br i1 %c, label %merge, label %test
test:
  %small = icmp ult i8 %y, 16
  br i1 %small, label %merge, label %exit
merge:
  %p = phi i8 [ poison, %loop ], [ %y, %test ]
  %high = lshr i8 %p, 4
  br i1 %d, label %other, label %join
other:
  br label %join
join:
  %q = phi i8 [ %high, %merge ], [ 0, %other ]
  %again = call i1 @more(i8 %q)
  br i1 %again, label %loop, label %exit
exit:
  call void @use(i8 %next)
  ret void
}

; CHECK-LABEL: @always_zero(
; CHECK-NOT: phi
; CHECK: call void @use(i8 %high)
define void @always_zero(i8 noundef %y) {
entry:
  %high = lshr i8 %y, 4
  %small = icmp eq i8 %high, 0
  br i1 %small, label %other, label %join
other:
  br label %join
join:
  %q = phi i8 [ %high, %entry ], [ 0, %other ]
  call void @use(i8 %q)
  ret void
}
