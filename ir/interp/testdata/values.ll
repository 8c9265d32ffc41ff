; Poison, undef and the choices that arithmetic leaves open.

; want: returned <poison, 3>
define <2 x i8> @lanes_are_separate() {
  %r = add nsw <2 x i8> <i8 127, i8 2>, splat (i8 1)
  ret <2 x i8> %r
}

; want: returned 1
define i8 @select_blocks_poison() {
  %r = select i1 true, i8 1, i8 poison
  ret i8 %r
}

; want: returned poison
define i1 @and_does_not() {
  %r = and i1 false, poison
  ret i1 %r
}

; want: division by undef
define i8 @undef_divisor() {
  %r = udiv i8 1, undef
  ret i8 %r
}

; want: returned 0 [undef]
define i8 @odd_undef_divisor() {
  %d = or i8 undef, 1
  %r = urem i8 0, %d
  ret i8 %r
}

; want: overflows
define i8 @poison_by_minus_one() {
  %r = srem i8 poison, -1
  ret i8 %r
}

; want: branch on undef
define void @branch_on_undef() {
  br i1 undef, label %a, label %a
a:
  ret void
}

; want: returned 5
define i8 @bit_field_needs_no_choice() {
  %kept = and i8 undef, -16
  %set = or i8 %kept, 5
  %r = and i8 %set, 15
  ret i8 %r
}

; want: returned 0 [freeze]
define i8 @frozen() {
  %f = freeze i8 poison
  %r = sub i8 %f, %f
  ret i8 %r
}

; want: returned <poison, 0x2 with undef bits 0xff00>
define <2 x i16> @bitcast_keeps_bits() {
  %r = bitcast <4 x i8> <i8 poison, i8 1, i8 2, i8 undef> to <2 x i16>
  ret <2 x i16> %r
}

; want: returned 0x7FF8000000000000 [NaN]
define float @invalid() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}

; want: returned 0.000000e+00 [floating point]
define float @no_signed_zeros() {
  %r = fsub nsz float 1.0, 1.0
  ret float %r
}

; want: returned poison
define float @no_nans() {
  %r = select nnan i1 true, float 0x7FF8000000000000, float 1.0
  ret float %r
}

; want: returned 0.000000e+00 [floating point]
define double @fused_or_not() {
  %r = call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0)
  ret double %r
}

; want: returned {<2, 0>, <false, true>}
define { <2 x i8>, <2 x i1> } @overflow() {
  %r = call { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> <i8 1, i8 -1>, <2 x i8> splat (i8 1))
  ret { <2 x i8>, <2 x i1> } %r
}

; want: returned 7.000000e+00
define float @reduction() {
  %r = call float @llvm.vector.reduce.fadd.v2f32(float 1.0, <2 x float> <float 2.0, float 4.0>)
  ret float %r
}

; want: returned <4, poison, 1>
define <3 x i8> @shuffle() {
  %r = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, i32 poison, i32 0>
  ret <3 x i8> %r
}

; want: unsupported
define i8 @scalable() {
  %r = extractelement <vscale x 1 x i8> zeroinitializer, i32 1
  ret i8 %r
}
