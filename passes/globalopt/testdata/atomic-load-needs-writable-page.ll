; An atomic load may be done by a compare-and-swap, so a variable stays writable while one is left.
; RUN: ir-opt -S -verify-each -passes=globalopt %s | FileCheck %s

; CHECK: @table = internal unnamed_addr global
; CHECK-NOT: @single
@table = internal global [2 x i128] [i128 1, i128 2], align 16
@single = internal global i128 3, align 16

; CHECK: add i128 %x, 3
define i128 @f(i64 %i) {
  %p = getelementptr i128, ptr @table, i64 %i
  %x = load atomic i128, ptr %p monotonic, align 16
  %y = load atomic i128, ptr @single monotonic, align 16
  %sum = add i128 %x, %y
  ret i128 %sum
}
