; RUN: ir-opt -passes='print<memoryssa>' -disable-output %s 2>&1 | FileCheck %s

; CHECK: ; 1 = MemoryDef(liveOnEntry)
; CHECK: ; 2 = MemoryPhi(
; CHECK: ; MemoryUse(1)
; CHECK-NEXT: %x = load
; CHECK: ; MemoryUse(2)
; CHECK-NEXT: %y = load
; CHECK: ; 3 = MemoryDef(2)
define void @loop(ptr noalias %a, ptr %b, i1 %c) {
entry:
  store i32 0, ptr %a
  br label %loop
loop:
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  store i32 %x, ptr %b
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
