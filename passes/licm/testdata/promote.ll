; RUN: ir-opt -S -verify-each -passes=licm %s | FileCheck %s

@sum = global i32 0

declare i1 @more() memory(none) nounwind willreturn convergent
declare i1 @may_throw() memory(none)

; CHECK-LABEL: @accumulates(
; CHECK:        load i32, ptr @sum
; CHECK:      loop:
; CHECK-NOT:    @sum
; CHECK:      exit:
; CHECK:        store i32 {{.*}}, ptr @sum
define void @accumulates() {
entry:
  br label %loop
loop:
  %old = load i32, ptr @sum
  %new = add i32 %old, 1
  store i32 %new, ptr @sum
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; The caller's handler can see the store, so only the load goes.
; CHECK-LABEL: @unwinds(
; CHECK:      loop:
; CHECK-NOT:    load
; CHECK:        store i32 %new, ptr @sum
; CHECK:      exit:
; CHECK-NEXT:   ret
define void @unwinds() {
entry:
  br label %loop
loop:
  %old = load i32, ptr @sum
  %new = add i32 %old, 1
  store i32 %new, ptr @sum
  %go = call i1 @may_throw()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; A store may be invented only where no other thread can see it.
; CHECK-LABEL: @sometimes(
; CHECK:      write:
; CHECK-NEXT:   store i32 1, ptr @sum
; CHECK-NEXT:   br
; CHECK:      exit:
; CHECK:        store i32 {{.*}}, ptr %own
define i32 @sometimes() {
entry:
  %own = alloca i32
  br label %loop
loop:
  %now = call i1 @more()
  br i1 %now, label %write, label %latch
write:
  store i32 1, ptr @sum
  store i32 2, ptr %own
  br label %latch
latch:
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  %r = load i32, ptr %own
  ret i32 %r
}

; CHECK-LABEL: @overlaps(
; CHECK:      loop:
; CHECK-NEXT:   load i32, ptr @sum
define void @overlaps(ptr %p) {
entry:
  br label %loop
loop:
  %old = load i32, ptr @sum
  %new = add i32 %old, 1
  store i32 %new, ptr @sum
  store i8 0, ptr %p
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
