; RUN: ir-opt -passes=correlated-propagation -S %s | FileCheck %s

declare i1 @more(i16)
declare i8 @next()

; The minimum matters only where %v is negative, so it goes. %wide is then no longer at most 0, which
; the comparison at the top has found out before, and cannot stand for the 0 in the phi.
; CHECK-LABEL: @minimum_goes(
; CHECK: %wide = sext i8 %v to i16
; CHECK: %r = phi i16 [ %wide, %head ], [ 0, %again ]
define void @minimum_goes() {
entry:
  br label %head
head:
  %last = phi i16 [ 0, %entry ], [ %r, %join ]
  %low = icmp slt i16 %last, -7
  %bit = zext i1 %low to i16
  call i1 @more(i16 %bit)
  %v = call noundef i8 @next()
  %min = call i8 @llvm.smin.i8(i8 %v, i8 0)
  %wide = sext i8 %min to i16
  %negative = icmp slt i8 %v, 0
  br i1 %negative, label %join, label %again
again:
  %small = icmp ult i8 %v, 100
  br i1 %small, label %join, label %exit
join:
  %r = phi i16 [ %wide, %head ], [ 0, %again ]
  %go = call i1 @more(i16 %r)
  br i1 %go, label %head, label %exit
exit:
  ret void
}
