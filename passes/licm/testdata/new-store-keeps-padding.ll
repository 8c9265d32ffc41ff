; RUN: ir-opt -S -verify-each -passes=licm %s | FileCheck %s

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn

; If the loop stores nothing, an i1 that is put back would not restore the whole byte.
; CHECK-LABEL: @bit(
; CHECK:      set:
; CHECK-NEXT:   store i1 true
; CHECK:      exit:
; CHECK-NOT:    store i1
; CHECK:        store i8 {{.*}}, ptr %byte
; CHECK-NEXT:   ret void
define void @bit(ptr noalias writable dereferenceable(1) %bit, ptr noalias writable dereferenceable(1) %byte) {
entry:
  br label %loop
loop:
  %go = call i1 @more()
  br i1 %go, label %set, label %exit
set:
  store i1 true, ptr %bit
  store i8 1, ptr %byte
  br label %loop
exit:
  ret void
}
