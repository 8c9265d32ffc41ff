; The ways to name the input, the output and the passes.
; RUN: ir-opt -passes=sweep -S %s | FileCheck %s
; RUN: ir-opt --passes sweep -S < %s | FileCheck %s
; RUN: ir-opt - -p=verify -p sweep -j3 -o - -S < %s | FileCheck %s
; RUN: ir-opt -O0 -O2 -S -aa-pipeline=basic-aa -verify-dom-info -disable-verify %s | FileCheck %s
; RUN: ir-opt -p sweep -S -o '' %s | FileCheck %s
; RUN: ir-opt -disable-output %s | count 0

; The output may be the input.
; RUN: cp %s %t.ll
; RUN: ir-opt %t.ll -p sweep -o %t.ll | count 0
; RUN: FileCheck %s < %t.ll

; CHECK-LABEL: @f(
; CHECK-NEXT:    ret i32 %x

; A pass's own flag adds up when it is a list, and a parameter beats it.
; RUN: ir-opt -p sweep -sweep-spare=a -sweep-spare b -S %s | FileCheck %s --check-prefixes=A,B
; RUN: ir-opt -p 'sweep<spare=b>' -sweep-spare=a -S %s | FileCheck %s --check-prefix=B --implicit-check-not='%a ='
; A: %a = add
; B: %b = add

; RUN: ir-opt -p sweep -cpuprofile=%t.cpu -memprofile=%t.heap -disable-output %s
; RUN: test -s %t.cpu -a -s %t.heap

define i32 @f(i32 %x) {
  %a = add i32 %x, 1
  %b = add i32 %x, 2
  ret i32 %x
}

define i32 @g(i32 %x) {
  ret i32 %x
}
