; RUN: ir-opt -S -verify-each -passes=inferattrs %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; A freestanding program may mean anything by these names.
; CHECK: declare i64 @strlen(ptr) #
declare i64 @strlen(ptr) "no-builtins"

; CHECK: declare ptr @malloc(i64) #
declare ptr @malloc(i64) "no-builtin-malloc"

; CHECK: declare {{.*}} @puts(ptr {{.*}}captures(none))
declare i32 @puts(ptr) "no-builtin-malloc"
