; Below O3 the dear passes run once, on what inlining has left. A short loop is unrolled before that, so
; that the inliner knows what its copies will cost.
; RUN: ir-opt -O2 -print-before=gvn -disable-output %s 2>&1 | FileCheck %s --check-prefix=ONCE --implicit-check-not=define
; RUN: ir-opt -O3 -print-before=gvn -disable-output %s 2>&1 | FileCheck %s --check-prefix=EACH
; RUN: ir-opt -O2 -print-before=inline -filter-print-funcs=thrice,caller -print-after=function-attrs -disable-output %s 2>&1 | FileCheck %s --check-prefix=UNROLLED

; ONCE: define void @caller(

; EACH: define internal {{.*}}@thrice(
; EACH: define void @caller(

; UNROLLED:         After function-attrs
; UNROLLED:         define internal {{.*}}@thrice(
; UNROLLED-COUNT-3: call void @use(i32 {{[012]}})
; UNROLLED:         Before inline

declare void @use(i32)

define internal void @thrice() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @caller() {
  call void @thrice()
  ret void
}
