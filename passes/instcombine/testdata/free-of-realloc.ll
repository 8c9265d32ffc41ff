; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s
; A block is freed without growing it first, unless the release is told its size or is of another family.

target triple = "x86_64-unknown-linux-gnu"

declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare noalias ptr @pool_grow(ptr allocptr, i64, i64) nounwind allockind("realloc") allocsize(2) "alloc-family"="pool"
declare void @pool_release(ptr allocptr, i64) nounwind allockind("free") "alloc-family"="pool"

; CHECK-LABEL: @plain(
; CHECK-NEXT: call void @free(ptr %p)
define void @plain(ptr %p) {
  %q = call ptr @realloc(ptr %p, i64 4096)
  call void @free(ptr %q)
  ret void
}

; CHECK-LABEL: @sized(
; CHECK-NEXT: %q = call ptr @pool_grow(ptr %p, i64 16, i64 4096)
; CHECK-NEXT: call void @pool_release(ptr %q, i64 4096)
define void @sized(ptr %p) {
  %q = call ptr @pool_grow(ptr %p, i64 16, i64 4096)
  call void @pool_release(ptr %q, i64 4096)
  ret void
}

; The pool's release has been inlined. Its small blocks need not come from malloc.
; CHECK-LABEL: @other_family(
; CHECK-NEXT: %q = call ptr @pool_grow(ptr %p, i64 16, i64 4096)
; CHECK-NEXT: call void @free(ptr %q)
define void @other_family(ptr %p) {
  %q = call ptr @pool_grow(ptr %p, i64 16, i64 4096)
  call void @free(ptr %q)
  ret void
}
