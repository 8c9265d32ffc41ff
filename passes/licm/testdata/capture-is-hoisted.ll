; RUN: ir-opt -S -verify-each -passes=licm %s | FileCheck %s

declare void @keep(ptr readnone) memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @use(i32, i32) memory(inaccessiblemem: readwrite) nounwind willreturn

; Once the casts have left the loop, %p is made before @keep gets the slot. It may still point there.
; CHECK-LABEL: @casts(
; CHECK:        inttoptr
; CHECK:      loop:
; CHECK:        %v = load i32, ptr %slot
define void @casts(i64 %k) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %w = load i32, ptr %slot
  %i = ptrtoint ptr %slot to i64
  %j = add i64 %i, %k
  %p = inttoptr i64 %j to ptr
  %v = load i32, ptr %slot
  store i32 %n, ptr %p
  call void @keep(ptr %slot)
  call void @use(i32 %v, i32 %w)
  %next = add i32 %n, 1
  %go = icmp ult i32 %next, 10
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
