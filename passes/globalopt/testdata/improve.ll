; RUN: ir-opt -S -verify-each -passes=globalopt %s | FileCheck --implicit-check-not=@unread --implicit-check-not=@unchanged --implicit-check-not=@empty %s

; CHECK: @changed = internal unnamed_addr global i32 1
; CHECK: @escaped = internal global i32 1
; CHECK: @watched = internal global i32 1
; CHECK: @llvm.global_ctors = appending global [0 x
@unchanged = internal global [2 x i32] [i32 5, i32 6]
@unread = internal global i32 0
@changed = internal global i32 1
@escaped = internal global i32 1
@watched = internal global i32 1
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @empty, ptr null }]

declare void @take(ptr)

define internal void @empty() {
  ret void
}

; CHECK: define internal fastcc i32 @direct(
; CHECK: add i32 6,
define internal i32 @direct(i32 %x) {
  %a = load i32, ptr getelementptr (i32, ptr @unchanged, i64 1)
  %b = load i32, ptr @changed
  store i32 %x, ptr @changed
  store i32 %x, ptr @unread
  store volatile i32 %x, ptr @watched
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK: define internal void @callback(
define internal void @callback() {
  call void @take(ptr @escaped)
  ret void
}

; CHECK: call fastcc i32 @direct(
define i32 @main() {
  call void @take(ptr @callback)
  %r = call i32 @direct(i32 1)
  ret i32 %r
}
