; RUN: ir-opt -S -verify-each -passes=memcpyopt %s | FileCheck %s

declare void @read(ptr noalias readonly captures(none)) memory(argmem: read)
declare i32 @setjmp(ptr) returns_twice
declare void @update(ptr captures(none))

; CHECK-LABEL: @plain(
; CHECK:        call void @read(ptr %p)
define void @plain(ptr %p) {
  %copy = alloca i64, align 1
  call void @llvm.memcpy(ptr %copy, ptr %p, i64 8, i1 false)
  call void @read(ptr %copy)
  ret void
}

; CHECK-LABEL: @from_null(
; CHECK:        call void @read(ptr %copy)
define void @from_null(ptr %p) null_pointer_is_valid {
  %copy = alloca i64, align 1
  call void @llvm.memcpy(ptr %copy, ptr %p, i64 8, i1 false)
  call void @read(ptr %copy)
  ret void
}

; CHECK-LABEL: @from_invariant(
; CHECK:        call void @update(ptr %copy)
define void @from_invariant() {
  %fixed = alloca i64
  %copy = alloca i64
  store i64 1, ptr %fixed
  call ptr @llvm.invariant.start(i64 8, ptr %fixed)
  call void @llvm.memcpy(ptr %copy, ptr %fixed, i64 8, i1 false)
  call void @update(ptr %copy)
  ret void
}

; @update may jump back, and %kept must then be as it was.
; CHECK-LABEL: @read_again(
; CHECK:        call void @update(ptr %copy)
define void @read_again(ptr %buffer) {
  %kept = alloca i64
  %copy = alloca i64
  store i64 1, ptr %kept
  call i32 @setjmp(ptr %buffer)
  call void @read(ptr %kept)
  call void @llvm.memcpy(ptr %copy, ptr %kept, i64 8, i1 false)
  call void @update(ptr %copy)
  ret void
}

; CHECK-LABEL: @not_yet_assigned(
; CHECK:        call void @update(ptr %result)
define void @not_yet_assigned(ptr %buffer) {
entry:
  %kept = alloca i64
  %result = alloca i64
  store i64 1, ptr %kept
  %code = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %code, 0
  br i1 %first, label %try, label %done
try:
  call void @update(ptr %result)
  call void @llvm.memcpy(ptr %kept, ptr %result, i64 8, i1 false)
  br label %done
done:
  call void @read(ptr %kept)
  ret void
}
