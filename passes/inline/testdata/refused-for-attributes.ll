; A wrapper without target attributes, as clang makes for await_suspend, cannot take @work. Its caller can.
; RUN: ir-opt -passes=inline -S %s | FileCheck %s

define i32 @work(i32 %x) "target-features"="+avx2" {
  %y = add i32 %x, 1
  ret i32 %y
}

; CHECK-LABEL: @wrapper(
; CHECK-NEXT:    call i32 @work(
define i32 @wrapper(i32 %x) alwaysinline {
  %y = call i32 @work(i32 %x)
  ret i32 %y
}

; CHECK-LABEL: @caller(
; CHECK-NEXT:    add i32 %x, 1
define i32 @caller(i32 %x) "target-features"="+avx2" {
  %y = call i32 @wrapper(i32 %x)
  ret i32 %y
}
