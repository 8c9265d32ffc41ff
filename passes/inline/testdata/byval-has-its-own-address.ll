; A callee that writes nothing needs a copy of its byval argument only if it may look at the address.
; RUN: ir-opt -S -verify-each -passes=always-inline %s | FileCheck %s

@g = global i32 0, align 4

define internal i1 @is_same(ptr byval(i32) %p, ptr %q) alwaysinline memory(none) {
  %same = icmp eq ptr %p, %q
  ret i1 %same
}

define internal i32 @read(ptr byval(i32) captures(none) %p) alwaysinline memory(argmem: read) {
  %x = load i32, ptr %p
  ret i32 %x
}

; CHECK-LABEL: @compares(
; CHECK-NEXT: [[COPY:%.*]] = alloca i32
; CHECK: icmp eq ptr [[COPY]], @g
define i1 @compares() {
  %r = call i1 @is_same(ptr byval(i32) @g, ptr @g)
  ret i1 %r
}

; CHECK-LABEL: @reads(
; CHECK-NEXT: load i32, ptr @g
define i32 @reads() {
  %r = call i32 @read(ptr byval(i32) @g)
  ret i32 %r
}
