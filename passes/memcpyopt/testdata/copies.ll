; RUN: ir-opt -S -verify-each -passes=memcpyopt %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare void @make(ptr captures(none))
declare void @read(ptr noalias readonly captures(none))

; CHECK-LABEL: @in_place(
; CHECK: call void @make(ptr %out)
; CHECK-NEXT: ret
define void @in_place(ptr noalias writable dereferenceable(16) dead_on_unwind %out) {
  %tmp = alloca [16 x i8]
  call void @make(ptr %tmp)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %tmp, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: @half_made_on_unwind(
; CHECK: call void @make(ptr %tmp)
define void @half_made_on_unwind(ptr noalias writable dereferenceable(16) %out) {
  %tmp = alloca [16 x i8]
  call void @make(ptr %tmp)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %tmp, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: @chain(
; CHECK: @llvm.memcpy.p0.p0.i64(ptr align 1 %c, ptr align 1 %a, i64 8,
; CHECK: call void @read(ptr %a)
define void @chain(ptr noalias %a, ptr noalias %b, ptr noalias %c) {
  %tmp = alloca [16 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %a, i64 16, i1 false)
  call void @read(ptr %tmp)
  ret void
}

; CHECK-LABEL: @moved(
; CHECK-NEXT: %a = alloca
; CHECK-NEXT: store
; CHECK-NEXT: call void @make(ptr %a)
define void @moved(i64 %x) {
  %a = alloca i64
  %b = alloca i64
  store i64 %x, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  call void @make(ptr %b)
  ret void
}

; CHECK-LABEL: @both_live(
; CHECK: @llvm.memcpy
define i64 @both_live(i64 %x) {
  %a = alloca i64
  %b = alloca i64
  store i64 %x, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  call void @make(ptr %b)
  %v = load i64, ptr %a
  ret i64 %v
}

; CHECK-LABEL: @run_of_stores(
; CHECK-NOT: store
; CHECK: @llvm.memset.p0.i64(ptr align 8 %p, i8 -1, i64 16,
define void @run_of_stores(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  store i64 -1, ptr %q
  store i64 -1, ptr %p
  ret void
}
