; RUN: ir-opt -passes=indvars -verify-each -S %s | FileCheck %s

; If %n is 0 the result is 0, even if %start is undef.
; CHECK-LABEL: @may_be_undef(
; CHECK:         [[START:%.*]] = freeze i8 %start
; CHECK-NEXT:    [[END:%.*]] = call i8 @llvm.umax.i8(i8 %n, i8 [[START]])
; CHECK-NEXT:    sub i8 [[END]], [[START]]
; CHECK:         icmp ult i8 %i, %n
define i8 @may_be_undef(i8 %start, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %i1, %body ]
  %j = phi i8 [ 0, %entry ], [ %j1, %body ]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %body, label %exit
body:
  %i1 = add i8 %i, 1
  %j1 = add i8 %j, 1
  br label %loop
exit:
  ret i8 %j
}

; CHECK-LABEL: @defined(
; CHECK:         [[END:%.*]] = call i8 @llvm.umax.i8(i8 %n, i8 %start)
; CHECK:         icmp ne i8 %i, [[END]]
define i8 @defined(i8 noundef %start, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %i1, %body ]
  %j = phi i8 [ 0, %entry ], [ %j1, %body ]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %body, label %exit
body:
  %i1 = add i8 %i, 1
  %j1 = add i8 %j, 1
  br label %loop
exit:
  ret i8 %j
}
