; Where subnormal numbers may be flushed, their bits do not decide a branch.
; RUN: ir-opt -passes=jump-threading -S %s | FileCheck %s

declare void @first()
declare void @second()

; CHECK-LABEL: @compared(
; CHECK: phi float [ 0x36A0000000000000, %tiny ]
define void @compared(i1 %c, float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
entry:
  br i1 %c, label %tiny, label %join
tiny:
  call void @first()
  br label %join
join:
  %v = phi float [ 0x36A0000000000000, %tiny ], [ %x, %entry ]
  %zero = fcmp oeq float %v, 0.0
  br i1 %zero, label %yes, label %no
yes:
  call void @second()
  ret void
no:
  ret void
}

; CHECK-LABEL: @scaled(
; CHECK: phi float [ 0x36A0000000000000, %tiny ]
define void @scaled(i1 %c, float %x) "denormal-fp-math"="dynamic,dynamic" {
entry:
  br i1 %c, label %tiny, label %join
tiny:
  call void @first()
  br label %join
join:
  %v = phi float [ 0x36A0000000000000, %tiny ], [ %x, %entry ]
  %large = fmul float %v, 0x4630000000000000
  %zero = fcmp oeq float %large, 0.0
  br i1 %zero, label %yes, label %no
yes:
  call void @second()
  ret void
no:
  ret void
}

; CHECK-LABEL: @normal(
; CHECK: call void @first()
; CHECK-NEXT: br label %no
define void @normal(i1 %c, float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
entry:
  br i1 %c, label %one, label %join
one:
  call void @first()
  br label %join
join:
  %v = phi float [ 1.0, %one ], [ %x, %entry ]
  %zero = fcmp oeq float %v, 0.0
  br i1 %zero, label %yes, label %no
yes:
  call void @second()
  ret void
no:
  ret void
}
