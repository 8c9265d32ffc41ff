; Bounds, lifetimes, alignment and provenance.
@a = global [2 x i32] [i32 1, i32 2]
@b = global i32 3
@fixed = constant i32 4
@elsewhere = external global i32

; want: returned undef
define i32 @uninitialized() {
  %p = alloca i32
  %r = load i32, ptr %p
  ret i32 %r
}

; want: read of 4 bytes at offset 8 of @a, which has 8
define i32 @past_the_end() {
  %r = load i32, ptr getelementptr (i8, ptr @a, i64 8)
  ret i32 %r
}

; want: of @a, which has 8 [address]
define i32 @right_address_wrong_provenance() {
  %x = ptrtoint ptr @a to i64
  %y = ptrtoint ptr @b to i64
  %d = sub i64 %y, %x
  %p = getelementptr i8, ptr @a, i64 %d
  %r = load i32, ptr %p
  ret i32 %r
}

; want: returned 3 [address]
define i32 @through_an_integer() {
  %x = ptrtoint ptr @b to i64
  %p = inttoptr i64 %x to ptr
  %r = load i32, ptr %p
  ret i32 %r
}

; want: returned @a+4
define ptr @memcpy_keeps_provenance() {
  %p = alloca ptr
  %q = alloca ptr
  store ptr getelementptr (i8, ptr @a, i64 4), ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)
  %r = load ptr, ptr %q
  ret ptr %r
}

; want: overlaps
define void @overlapping_memcpy() {
  call void @llvm.memcpy.p0.p0.i64(ptr @a, ptr getelementptr (i8, ptr @a, i64 1), i64 2, i1 false)
  ret void
}

; want: returned poison
define ptr @leaves_the_bounds() {
  %r = getelementptr inbounds [2 x i32], ptr @a, i64 2, i64 -3
  ret ptr %r
}

; want: returned false
define i1 @different_objects() {
  %r = icmp eq ptr @a, @b
  ret i1 %r
}

; want: returned false [address]
define i1 @end_of_one_object() {
  %r = icmp eq ptr getelementptr (i8, ptr @a, i64 8), @b
  ret i1 %r
}

; want: not aligned to 8 bytes [address]
define i32 @overaligned() {
  %r = load i32, ptr @b, align 8
  ret i32 %r
}

; want: which is constant
define void @store_to_constant() {
  store i32 4, ptr @fixed
  ret void
}

; want: undefined behavior: read through null
define i32 @null() {
  %r = load i32, ptr null
  ret i32 %r
}

; want: unsupported
define i32 @valid_null() null_pointer_is_valid {
  %r = load i32, ptr null
  ret i32 %r
}

; want: returned 0 [environment]
define i32 @external() {
  %r = load i32, ptr @elsewhere
  ret i32 %r
}

; want: returned poison
define i8 @before_lifetime() {
  %p = alloca i8
  %r = load i8, ptr %p
  call void @llvm.lifetime.start.p0(ptr %p)
  ret i8 %r
}

; want: outside its lifetime
define void @after_lifetime() {
  %p = alloca i8
  call void @llvm.lifetime.end.p0(ptr %p)
  store i8 0, ptr %p
  ret void
}

; want: outside its lifetime
define i8 @restored_stack() {
  %s = call ptr @llvm.stacksave.p0()
  %p = alloca i8
  call void @llvm.stackrestore.p0(ptr %s)
  %r = load i8, ptr %p
  ret i8 %r
}

; want: returned 0x1 with undef bits 0xff00
define i16 @padding() {
  store { i8, i32 } { i8 1, i32 2 }, ptr @a, align 4
  %r = load i16, ptr @a
  ret i16 %r
}

; want: returned <true, poison, false>
define <3 x i1> @packed_lanes() {
  store <3 x i1> <i1 true, i1 poison, i1 false>, ptr @b
  %r = load <3 x i1>, ptr @b
  ret <3 x i1> %r
}

; want: returned poison
define i32 @outside_range() {
  %r = load i32, ptr @b, !range !{i32 0, i32 3}
  ret i32 %r
}

; want: returned <3, 9>
define <2 x i32> @masked() {
  %r = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr @b, <2 x i1> <i1 true, i1 false>, <2 x i32> splat (i32 9))
  ret <2 x i32> %r
}

; want: returned {0, true}
define { i32, i1 } @atomics() {
  %old = atomicrmw uinc_wrap ptr @b, i32 3 seq_cst
  %r = cmpxchg ptr @b, i32 0, i32 1 seq_cst seq_cst
  ret { i32, i1 } %r
}

; want: out of budget
define void @too_large() {
  %p = alloca i64, i64 -1
  ret void
}
