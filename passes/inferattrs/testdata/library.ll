; RUN: ir-opt -S -passes=inferattrs -mtriple=x86_64-linux-gnu %s | FileCheck %s
; RUN: ir-opt -S -passes=inferattrs -mtriple=nvptx64-nvidia-cuda %s | FileCheck --check-prefix=GPU %s

; CHECK: memory(argmem: read)
; CHECK-NEXT: declare i64 @strlen(ptr captures(none))
; GPU: declare i64 @strlen(ptr){{$}}
declare i64 @strlen(ptr)

; Not the library's function of that name.
; CHECK: declare void @malloc(double){{$}}
declare void @malloc(double)
