; The reproducer is the function as the pass got it, with what it refers to.
; RUN: not ir-opt -p 'sweep<spare=kept>,trip' -sweep-spare='a b%%' -crash-diagnostics-dir=new/dir %s 2> message
; RUN: FileCheck %s --check-prefix=MESSAGE < message
; MESSAGE:      error: the pass 'trip' panicked on f
; MESSAGE:      note: wrote a reproducer; to see the fault again, run
; MESSAGE-NEXT: ir-opt -passes=trip -sweep-spare='a b%' -disable-output new/dir/ir-opt-fault-{{[0-9a-f]+}}.ll
; RUN: cat new/dir/*.ll | FileCheck %s --check-prefix=ALONE --implicit-check-not=unrelated --implicit-check-not=dead
; ALONE:      {{R}}UN: ir-opt -passes=trip -sweep-spare='a b%%' -disable-output %s
; ALONE:      @table = constant ptr @callee
; ALONE:      declare i32 @callee(i32)
; ALONE:      define i32 @f(
; ALONE-NEXT:   %kept = add

; Its command fails in the same way.
; RUN: export TMPDIR=.
; RUN: { eval "not $(tail -n 1 message)"; } 2>&1 | FileCheck %s --check-prefix=AGAIN
; AGAIN: error: the pass 'trip' panicked on f

; Bitcode gives the same reproducer, as text.
; RUN: ir-opt %s -o in.bc && not ir-opt -p trip -crash-diagnostics-dir=bitcode in.bc
; RUN: cat bitcode/*.ll | FileCheck %s --check-prefix=BITCODE --implicit-check-not=unrelated
; RUN: not ir-opt -p trip bitcode/*.ll 2>&1 | FileCheck %s --check-prefix=AGAIN
; BITCODE: define i32 @f(

; A callee keeps its body if the fault needs that.
; RUN: not ir-opt -p 'cgscc(sweep,trip<on-callee>)' -crash-diagnostics-dir=deep %s
; RUN: cat deep/*.ll | FileCheck %s --check-prefix=DEEP --implicit-check-not=unrelated
; DEEP: -passes='trip<on-callee>'
; DEEP: define internal i32 @callee(

; Invalid output is traced to its pass.
; RUN: not ir-opt -p sweep,behead %s 2>&1 | FileCheck %s --check-prefix=INVALID
; INVALID: ir-opt -passes=behead -verify-each -disable-output ir-opt-fault-

; RUN: not ir-opt -p trip -crash-diagnostics-dir=message %s 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
; UNWRITTEN: panicked on f
; UNWRITTEN: warning: no reproducer: cannot write 'message/ir-opt-fault-

@table = constant ptr @callee
@unrelated.variable = global i32 0

define void @unrelated() {
  ret void
}

define internal i32 @callee(i32 %x) {
  ret i32 %x
}

define i32 @f(i32 %x) {
  %kept = add i32 %x, 1
  %dead = add i32 %x, 2
  %p = load ptr, ptr @table
  %trap = call i32 @callee(i32 %x)
  ret i32 %trap
}
