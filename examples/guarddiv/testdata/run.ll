; What was undefined behavior becomes a trap.
; RUN: not ir-run %s 2>&1 | FileCheck %s --check-prefix=BEFORE
; RUN: guarddiv -passes=guard-div -S %s | not ir-run - 2>&1 | FileCheck %s --check-prefix=AFTER
; BEFORE: undefined behavior
; AFTER: error: {{.*}}trap

define i32 @main(i32 %argc, ptr %argv) {
  %arguments = sub i32 %argc, 1
  %share = udiv i32 100, %arguments
  ret i32 %share
}
