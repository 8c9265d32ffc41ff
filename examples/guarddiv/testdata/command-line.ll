; The analysis is computed again after the passes that outdate it, be they ours or iropt's.
; RUN: guarddiv -passes='print<unguarded-div>,mem2reg,print<unguarded-div>,guard-div,print<unguarded-div>' \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=@
; CHECK:      @f: %half = sdiv i32 %x, %two
; CHECK-NEXT: @f: %ratio = sdiv
; CHECK-NEXT: @f: %ratio = sdiv
; CHECK-NEXT: @lanes:
; CHECK-NEXT: @lanes:
; CHECK-NEXT: @lanes:

; RUN: guarddiv -passes='guard-div<handler=panic>,default<O2>' -S %s | FileCheck %s --check-prefix=HANDLER
; RUN: guarddiv -passes='guard-div,default<O2>' -div-handler=panic -S %s | FileCheck %s --check-prefix=HANDLER
; HANDLER:     call void @panic()
; HANDLER-NOT: call void @panic()

; RUN: not guarddiv -passes='guard-div<handler=lanes>' -S %s 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: error: {{.*}}the handler @lanes must take and return nothing

; RUN: guarddiv -passes=guard-div -stats -pass-remarks-missed=guard-div -disable-output %s 2>&1 | FileCheck %s --check-prefix=REPORT
; REPORT: a division of vectors is not guarded
; REPORT: 2 guard-div - divisions guarded

; RUN: guarddiv -print-passes | FileCheck %s --check-prefix=LIST
; LIST: guard-div<handler=TEXT>

define i32 @f(i32 %x, i32 %y) {
  %slot = alloca i32
  store i32 2, ptr %slot
  %two = load i32, ptr %slot
  %half = sdiv i32 %x, %two
  %ratio = sdiv i32 %half, %y
  ret i32 %ratio
}

define <2 x i32> @lanes(<2 x i32> %x, <2 x i32> %y) {
  %ratio = udiv <2 x i32> %x, %y
  ret <2 x i32> %ratio
}
