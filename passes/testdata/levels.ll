; Every level but O0 promotes, inlines and folds, and then drops what nothing uses. All of them lower
; what llc cannot take, and leave optnone alone.
; RUN: ir-opt -O0 -S %s | FileCheck %s --check-prefixes=CHECK,O0
; RUN: ir-opt -O1 -S %s | FileCheck %s --check-prefixes=CHECK,OPT
; RUN: ir-opt -O2 -S %s | FileCheck %s --check-prefixes=CHECK,OPT
; RUN: ir-opt -O3 -S %s | FileCheck %s --check-prefixes=CHECK,OPT
; RUN: ir-opt -Os -S %s | FileCheck %s --check-prefixes=CHECK,OPT
; RUN: ir-opt -Oz -S %s | FileCheck %s --check-prefixes=CHECK,OPT
; RUN: ir-opt -passes='lto<O2>' -S %s | FileCheck %s --check-prefixes=CHECK,OPT

; O0:      define internal i32 @twice(
; OPT-NOT: @twice
define internal i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  %sum = add i32 %y, %y
  ret i32 %sum
}

; CHECK-NOT: @forced
define internal i32 @forced() alwaysinline {
  ret i32 21
}

; CHECK-LABEL: @answer(
; O0-NEXT:       call i32 @twice(i32 21)
; OPT-NEXT:      ret i32 42
define i32 @answer() {
  %half = call i32 @forced()
  %whole = call i32 @twice(i32 %half)
  ret i32 %whole
}

; CHECK-LABEL: @is_known(
; CHECK-NEXT:    ret i1 false
define i1 @is_known(i32 %x) {
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  ret i1 %known
}

; CHECK-LABEL: @untouched(
; CHECK-NEXT:    %same = add i32 %x, 0
define i32 @untouched(i32 %x) noinline optnone {
  %same = add i32 %x, 0
  ret i32 %same
}
