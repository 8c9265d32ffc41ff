; RUN: ir-opt -S -verify-each '-passes=sroa<modify-cfg>' %s | FileCheck %s --check-prefixes=CHECK,MODIFY
; RUN: ir-opt -S -verify-each '-passes=sroa<preserve-cfg>' %s | FileCheck %s --check-prefixes=CHECK,PRESERVE

; CHECK-LABEL: @select_of_fields(
; CHECK-NEXT:    select i1 %c, i32 1, i32 2
define i32 @select_of_fields(i1 %c) {
  %s = alloca [2 x i32]
  %q = getelementptr i8, ptr %s, i64 4
  store i32 1, ptr %s
  store i32 2, ptr %q
  %p = select i1 %c, ptr %s, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; The other pointer may not be loaded unless it is chosen.
; CHECK-LABEL: @select_of_unknown(
; MODIFY-NEXT:   br i1 %c
; MODIFY:        phi i32 [ 1,
; PRESERVE-NEXT: alloca
define i32 @select_of_unknown(i1 noundef %c, ptr %other) {
  %s = alloca i32
  store i32 1, ptr %s
  %p = select i1 %c, ptr %s, ptr %other
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @phi(
; CHECK-NOT:     alloca
; CHECK:         phi i32 [ 1, %entry ], [ 2, %then ]
define i32 @phi(i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %b, %then ]
  %v = load i32, ptr %p
  ret i32 %v
}
