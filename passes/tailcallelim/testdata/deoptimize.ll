; Nothing may come between a deoptimization and its return, so there is no place to accumulate.
; RUN: ir-opt -S -verify-each -passes=tailcallelim %s | FileCheck %s

; CHECK: tail call i32 @f(
define i32 @f(i32 %n, i1 %leaves) {
  br i1 %leaves, label %leave, label %more
more:
  %r = call i32 @f(i32 %n, i1 true)
  %sum = add i32 %r, %n
  ret i32 %sum
leave:
  %d = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %d
}
