; RUN: ir-opt -disable-output '-passes=print<domtree>,print<postdomtree>,print<loops>' %s 2>&1 | FileCheck %s

; CHECK:      DominatorTree for function: f
; CHECK:      [1] %entry
; CHECK-NEXT:   [2] %outer
; CHECK-NEXT:     [3] %inner
; CHECK:      PostDominatorTree for function: f
; CHECK:      [1] <<exit node>>
; CHECK-NEXT:   [2] %exit
; CHECK-NEXT:     [3] %latch
; CHECK:      Loop at depth 1 containing: %outer<header>,%inner,%latch<latch><exiting>
; CHECK-NEXT:     Loop at depth 2 containing: %inner<header><latch><exiting>
define void @f(i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %exit
exit:
  ret void
}
