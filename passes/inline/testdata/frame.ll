; RUN: ir-opt -S -verify-each -passes=inline %s | FileCheck %s

declare void @use(ptr)

define void @has_slot(ptr %p) {
  %slot = alloca i32
  call void @use(ptr %slot)
  tail call void @use(ptr %p)
  ret void
}

; The alloca moves to the entry with a lifetime, and the call is no longer a tail call.
; CHECK-LABEL: @in_loop(
; CHECK:         %slot.i = alloca i32
; CHECK:       loop:
; CHECK-NEXT:    @llvm.lifetime.start.p0(ptr %slot.i)
; CHECK-NEXT:    call void @use(ptr %slot.i)
; CHECK-NEXT: {{^}}  call void @use(ptr %own)
; CHECK-NEXT:    @llvm.lifetime.end.p0(ptr %slot.i)
define void @in_loop() {
  %own = alloca i8
  br label %loop
loop:
  call void @has_slot(ptr %own)
  br label %loop
}

define i32 @apart(ptr noalias %a, ptr %b) {
  store i32 1, ptr %a
  %v = load i32, ptr %b
  ret i32 %v
}

; CHECK-LABEL: @keeps_noalias(
; CHECK-NEXT:    @llvm.experimental.noalias.scope.decl(metadata [[SCOPE:![0-9]+]])
; CHECK-NEXT:    store i32 1, ptr %a, align 4, !alias.scope [[SCOPE]]
; CHECK-NEXT:    load i32, ptr %b, align 4, !noalias [[SCOPE]]
define i32 @keeps_noalias(ptr %a, ptr %b) {
  %v = call i32 @apart(ptr %a, ptr %b)
  ret i32 %v
}

define i32 @leaks(ptr noalias %a, ptr %box) {
  store ptr %a, ptr %box
  store i32 1, ptr %a
  %again = load ptr, ptr %box
  %v = load i32, ptr %again
  ret i32 %v
}

; CHECK-LABEL: @captured_noalias(
; CHECK:         load i32, ptr %again.i, align 4{{$}}
define i32 @captured_noalias(ptr %a, ptr %box) {
  %v = call i32 @leaks(ptr %a, ptr %box)
  ret i32 %v
}
