; Constants, flags and operands whose records are unusual.
source_filename = "values.ll"

$group = comdat samesize

%pair = type { i32, ptr }

@x87 = global x86_fp80 0xK400A8123456789ABCDEF, comdat($group), no_sanitize_hwaddress, sanitize_address_dyninit
@double.double = global ppc_fp128 0xM11111111111111112222222222222222, sanitize_memtag
@quad = global fp128 0xL11111111111111112222222222222222, no_sanitize_address
@bfloat = common global bfloat 0xR0000, align 4294967296
@wide = linkonce global [4 x i200] [i200 -5, i200 18446744073709551616, i200 9223372036854775808, i200 1]
@least = weak global { i64, i1, i7 } { i64 -9223372036854775808, i1 true, i7 -64 }
@texts = available_externally constant { [3 x i8], [3 x i8], [2 x i8] } { [3 x i8] c"ab\00", [3 x i8] c"\00\FF\00", [2 x i8] c"ab" }
@lanes = dso_local global { <2 x half>, <3 x i16>, <2 x i3>, <4 x double> } { <2 x half> <half 0xH3C00, half 0xH8000>, <3 x i16> <i16 -1, i16 0, i16 1>, <2 x i3> <i3 1, i3 2>, <4 x double> splat (double 1.5) }
@target = global target("spirv.X", i8, 7) zeroinitializer
@slot = global ptr getelementptr inbounds inrange(-4, 8) (i8, ptr @least, i64 4)
@sums = global [3 x i64] [i64 add nuw (i64 ptrtoint (ptr @slot to i64), i64 1), i64 sub nsw (i64 ptrtoaddr (ptr @slot to i64), i64 ptrtoint (ptr @x87 to i64)), i64 extractelement (<2 x i64> <i64 1, i64 2>, i32 ptrtoint (ptr @slot to i32))]
@weak = extern_weak global i8

define void @attributes(ptr initializes((0, 4), (8, 12)) captures(address, ret: provenance) %p, i8 range(i8 -3, 7) %r, i128 range(i128 -3, 7) %z, float nofpclass(nan zero) %f) memory(argmem: read, errnomem: write, target_mem1: read) allocsize(1) allockind("alloc,zeroed") alignstack(8) uwtable(sync) vscale_range(2, 4) "empty" {
  %a = alloca i8, align 4294967296
  notail call coldcc void @flags(i32 0, float %f) [ "note"(metadata !"text", i8 %r) ]
  ret void
}

define coldcc void @flags(i32 %i, float %f) {
  %1 = add nuw i32 %i, 1
  %2 = shl nsw i32 %i, 1
  %3 = sdiv exact i32 %i, 2
  %4 = or disjoint i32 %i, 1
  %5 = zext nneg i32 %i to i64
  %6 = uitofp nneg i32 %i to float
  %7 = trunc nsw i32 %i to i8
  %8 = fpext reassoc float %f to double
  %9 = frem arcp afn float %f, %f
  %10 = fcmp ninf ord float %f, %f
  %11 = tail call contract float @llvm.fabs.f32(float %f)
  %12 = freeze i32 %i
  ret void
}

; Blocks are not in the order of dominance, so each kind of operand is used before it is defined.
define i32 @forward(ptr %p) personality ptr @forward {
entry:
  br label %defines

uses:
  %sum = add i32 %n, %n
  %lane = extractelement <2 x i32> %v, i32 %n
  %with = insertelement <2 x i32> %v, i32 %n, i32 %n
  %chosen = select i1 %c, i32 %n, i32 %sum
  %field = getelementptr %pair, ptr %q, i32 %n, i32 1
  %room = alloca i8, i32 %n, align 1
  store i32 %n, ptr %q, align 4
  call void (i32, ...) %q(i32 %n, i32 %n)
  switch i32 %n, label %again [
    i32 7, label %done
  ]

again:
  %count = phi i32 [ %n, %uses ], [ %next, %again ]
  %next = add i32 %count, 1
  br i1 %c, label %again, label %done

done:
  ret i32 %n

unwound:
  resume i32 %n

defines:
  %n = load i32, ptr %p, align 4
  %q = load ptr, ptr %p, align 8
  %v = load <2 x i32>, ptr %p, align 8
  %c = load i1, ptr %p, align 1
  br label %uses
}

define ptr @foreign.address() {
  ret ptr blockaddress(@forward, %done)
}

declare float @llvm.fabs.f32(float)
