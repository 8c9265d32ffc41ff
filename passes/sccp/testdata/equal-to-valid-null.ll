; Where null is valid, a pointer that equals it still has its own provenance.
; RUN: ir-opt -passes=sccp -S %s | FileCheck %s --check-prefix=BRANCH
; RUN: ir-opt -passes=correlated-propagation -S %s | FileCheck %s --check-prefix=BRANCH
; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s --check-prefix=SELECT

; BRANCH-LABEL: @valid(
; BRANCH: ret ptr %p
define ptr @valid(ptr %p, ptr %q) null_pointer_is_valid {
  %c = icmp eq ptr %p, null
  br i1 %c, label %zero, label %other
zero:
  ret ptr %p
other:
  ret ptr %q
}

; BRANCH-LABEL: @invalid(
; BRANCH: ret ptr null
define ptr @invalid(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, null
  br i1 %c, label %zero, label %other
zero:
  ret ptr %p
other:
  ret ptr %q
}

; SELECT-LABEL: @chosen_valid(
; SELECT: select i1 %c, ptr addrspace(3) %p,
define ptr addrspace(3) @chosen_valid(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  %c = icmp eq ptr addrspace(3) %p, null
  %r = select i1 %c, ptr addrspace(3) %p, ptr addrspace(3) %q
  ret ptr addrspace(3) %r
}

; SELECT-LABEL: @chosen_invalid(
; SELECT: select i1 %c, ptr null,
define ptr @chosen_invalid(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, null
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}
