; RUN: ir-opt -passes=licm -S %s | FileCheck %s
; Memory that has been read may be reused for another type, or freed.

; CHECK-LABEL: @retyped(
; CHECK: %x = load i32
; CHECK-NEXT: store float
define i32 @retyped(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %p, i64 %i
  %to = getelementptr float, ptr %q, i64 %i
  %x = load i32, ptr %from, !tbaa !3
  store float 1.0, ptr %to, !tbaa !4
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %x
}

; CHECK-LABEL: @apart(
; CHECK: exit:
; CHECK: load i32
define i32 @apart(ptr noalias %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %p, i64 %i
  %to = getelementptr float, ptr %q, i64 %i
  %x = load i32, ptr %from, !tbaa !3
  store float 1.0, ptr %to, !tbaa !4
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %x
}

declare noalias dereferenceable(4) ptr @obtain()
declare void @release(ptr captures(none))
declare void @work() nounwind

; CHECK-LABEL: @freed_before(
; CHECK: update:
; CHECK-NEXT: store i32 %i, ptr %p
; CHECK: exit:
; CHECK-NEXT: ret void
define void @freed_before(i1 %keep, i32 %n) {
entry:
  %p = call ptr @obtain()
  br i1 %keep, label %loop, label %drop
drop:
  call void @release(ptr %p)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 0, %drop ], [ %next, %latch ]
  call void @work()
  br i1 %keep, label %update, label %latch
update:
  store i32 %i, ptr %p, align 1
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @freed_after(
; CHECK: exit:
; CHECK: store i32
; CHECK-NEXT: call void @release
define void @freed_after(i1 %keep, i32 %n) {
entry:
  %p = call ptr @obtain()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @work()
  br i1 %keep, label %update, label %latch
update:
  store i32 %i, ptr %p, align 1
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @release(ptr %p)
  ret void
}

; CHECK-LABEL: @not_always_alive(
; CHECK: update:
; CHECK-NEXT: store i32 %i, ptr %p
define void @not_always_alive(i1 %keep, i32 %n) {
entry:
  %p = alloca i32
  br label %outer
outer:
  br i1 %keep, label %begin, label %ready
begin:
  call void @llvm.lifetime.start.p0(ptr %p)
  br label %ready
ready:
  br label %loop
loop:
  %i = phi i32 [ 0, %ready ], [ %next, %latch ]
  call void @work()
  br i1 %keep, label %update, label %latch
update:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.lifetime.end.p0(ptr %p)
  br label %outer
}

; CHECK-LABEL: @alive_each_time(
; CHECK: exit:
; CHECK: store i32
; CHECK-NEXT: @llvm.lifetime.end
define void @alive_each_time(i1 %keep, i32 %n) {
entry:
  %p = alloca i32
  br label %outer
outer:
  call void @llvm.lifetime.start.p0(ptr %p)
  br label %ready
ready:
  br label %loop
loop:
  %i = phi i32 [ 0, %ready ], [ %next, %latch ]
  call void @work()
  br i1 %keep, label %update, label %latch
update:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.lifetime.end.p0(ptr %p)
  br label %outer
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
