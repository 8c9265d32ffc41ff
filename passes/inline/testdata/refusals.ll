; RUN: ir-opt -S -verify-each -passes=inline %s | FileCheck %s
; RUN: ir-opt -S -verify-each -passes=always-inline %s | FileCheck --check-prefix=ALWAYS %s

declare void @llvm.va_start(ptr)

define void @marked() noinline { ret void }
define void @wider() "target-features"="+avx" { ret void }
define void @null_is_valid() null_pointer_is_valid { ret void }
define void @forced() alwaysinline { ret void }
define void @plain() { ret void }

define void @variadic(...) {
  %list = alloca [24 x i8]
  call void @llvm.va_start(ptr %list)
  ret void
}

define void @recursive() {
  call void @recursive()
  ret void
}

; CHECK-LABEL: @caller(
; CHECK-NEXT:    @marked
; CHECK-NEXT:    @wider
; CHECK-NEXT:    @null_is_valid
; CHECK-NEXT:    @variadic
; CHECK-NEXT:    @recursive
; CHECK-NEXT:    ret void
; ALWAYS-LABEL: @caller(
; ALWAYS:        @recursive
; ALWAYS-NEXT:   @plain
; ALWAYS-NEXT:   ret void
define void @caller() {
  call void @marked()
  call void @wider()
  call void @null_is_valid()
  call void (...) @variadic()
  call void @recursive()
  call void @forced()
  call void @plain()
  ret void
}

; CHECK-LABEL: @unoptimized(
; CHECK-NEXT:    @plain
; CHECK-NEXT:    ret void
define void @unoptimized() noinline optnone {
  call void @forced()
  call void @plain()
  ret void
}
