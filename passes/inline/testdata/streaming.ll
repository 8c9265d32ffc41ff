; Code for the ordinary mode of an AArch64 processor may be illegal in streaming mode, which a call leaves.
; RUN: ir-opt -passes=inline -S %s | FileCheck %s

define i32 @ordinary(i32 %x) { ret i32 %x }
define i32 @streams(i32 %x) "aarch64_pstate_sm_enabled" { ret i32 %x }

; CHECK-LABEL: @caller(
; CHECK-NEXT:    %a = call i32 @ordinary(
; CHECK-NEXT:    ret i32 %a
define i32 @caller(i32 %x) "aarch64_pstate_sm_enabled" {
  %a = call i32 @ordinary(i32 %x)
  %b = call i32 @streams(i32 %a)
  ret i32 %b
}
