; RUN: ir-opt -passes=loop-unroll-full,loop-simplify -verify-each -S %s | FileCheck %s
; RUN: ir-opt -passes='loop-unroll<no-peeling>' -S %s | FileCheck %s --check-prefix=OFF
; RUN: ir-opt -passes=loop-unroll -unroll-peel-count=2 -verify-each -S %s | FileCheck %s --check-prefix=TWO

declare i1 @print(i1)

; CHECK-LABEL: @separators(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call i1 @print(i1 true)
; CHECK:       loop:
; CHECK-NEXT:    call i1 @print(i1 false)
; OFF-NOT:       @print(i1 true)
; OFF:           @print(i1 %first)
; TWO:           call i1 @print(i1 true)
; TWO:           call i1 @print(i1 false)
; TWO:         loop:
define void @separators() {
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %more = call i1 @print(i1 %first)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @for_size(
; CHECK-NOT:     @print(i1 true)
; CHECK:         @print(i1 %first)
define void @for_size() optsize {
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %more = call i1 @print(i1 %first)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
