; RUN: ir-opt -S -verify-each -passes=adce %s | FileCheck %s

declare void @effect()

; CHECK-LABEL: @dead_diamond(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %join
; CHECK-NOT:     phi
define void @dead_diamond(i32 %x) {
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %unused = phi i32 [ 1, %then ], [ 2, %entry ]
  ret void
}

; CHECK-LABEL: @dead_counter(
; CHECK-NOT:     phi
; CHECK:         br i1 %c, label %loop, label %exit
define void @dead_counter(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @live_branches(
; CHECK:         br i1 %c
; CHECK:         br i1 %d
define i32 @live_branches(i1 %c, i1 %d) {
entry:
  br i1 %c, label %call, label %next
call:
  call void @effect()
  br label %next
next:
  br i1 %d, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 1, %then ], [ 2, %next ]
  ret i32 %r
}
