; RUN: ir-opt -S -verify-each -passes=gvn %s | FileCheck %s

declare void @may_exit() memory(none)

; CHECK-LABEL: @part_of_store(
; CHECK: lshr i32 %x, 8
; CHECK-NOT: load
define i8 @part_of_store(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q
  ret i8 %v
}

; CHECK-LABEL: @from_memset(
; CHECK: ret i16 257
define i16 @from_memset(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  %v = load i16, ptr %p
  ret i16 %v
}

; CHECK-LABEL: @equal_on_edge(
; CHECK: ret i32 8
define i32 @equal_on_edge(i32 %x) {
  %c = icmp eq i32 %x, 7
  br i1 %c, label %yes, label %no
yes:
  %y = add i32 %x, 1
  ret i32 %y
no:
  ret i32 %x
}

; CHECK-LABEL: @partly_redundant(
; CHECK: right:
; CHECK-DAG: load i32, ptr %p
; CHECK-DAG: mul i32 %x, 3
; CHECK: join:
; CHECK-NOT: {{load|mul}}
; CHECK: ret
define i32 @partly_redundant(ptr %p, i1 %c, i32 %x) {
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, 3
  store i32 %a, ptr %p
  br label %join
right:
  br label %join
join:
  %b = mul i32 %x, 3
  %v = load i32, ptr %p
  %sum = add i32 %v, %b
  ret i32 %sum
}

; CHECK-LABEL: @load_may_not_run(
; CHECK: call void @may_exit()
; CHECK-NEXT: load
define i32 @load_may_not_run(ptr %p, i1 %c) {
  br i1 %c, label %left, label %join
left:
  store i32 1, ptr %p
  br label %join
join:
  call void @may_exit()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @carried_by_loop(
; CHECK: loop:
; CHECK-NOT: load
; CHECK: ret
define void @carried_by_loop(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %from = getelementptr i32, ptr %p, i64 %i
  %to = getelementptr i32, ptr %p, i64 %j
  %v = load i32, ptr %from
  %w = mul i32 %v, 3
  store i32 %w, ptr %to
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Nothing is put in a predecessor that has yet to be visited.
; CHECK-LABEL: @irreducible(
; CHECK: second:
; CHECK-NEXT: %b = mul
define void @irreducible(i1 %c, i32 %x, ptr %p) {
  br i1 %c, label %side, label %first
first:
  br label %second
side:
  %a = mul i32 %x, 3
  br label %second
second:
  %b = mul i32 %x, 3
  store volatile i32 %b, ptr %p
  br label %first
}
