; Control flow, calls, attributes and exceptions.
declare void @throw()

define void @passes_on() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad i32 cleanup
  resume i32 %e
}

define void @overwrite(ptr byval(i8) %p) {
  store i8 9, ptr %p
  ret void
}

define i8 @small(i8 range(i8 0, 10) %x) {
  ret i8 %x
}

define ptr @local() {
  %slot = alloca i8
  ret ptr %slot
}

define i64 @second(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  %r = va_arg ptr %list, i64
  ret i64 %r
}

; want: returned 2
define i8 @phis_swap_at_once() {
entry:
  br label %loop
loop:
  %x = phi i8 [ 1, %entry ], [ %y, %loop ]
  %y = phi i8 [ %x, %loop ], [ 2, %entry ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  br i1 %again, label %loop, label %done
done:
  %r = mul i8 %x, %y
  ret i8 %r
}

; want: returned 1
define i8 @indirect() {
  indirectbr ptr blockaddress(@indirect, %b), [label %a, label %b]
a:
  unreachable
b:
  ret i8 1
}

; want: returned 42
define i32 @catches() personality ptr null {
  invoke void @passes_on() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad i32 catch ptr null
  ret i32 %e
}

; want: unwound 42
define void @does_not_catch() {
  call void @passes_on()
  ret void
}

; want: is nounwind, but unwinds
define void @must_not_throw() nounwind {
  call void @throw()
  ret void
}

; want: noreturn function returns
define void @must_not_return() noreturn {
  ret void
}

; want: returned 1
define i8 @byval_copies() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @overwrite(ptr byval(i8) %p)
  %r = load i8, ptr %p
  ret i8 %r
}

; want: returned poison
define i8 @outside_range() {
  %r = call i8 @small(i8 10)
  ret i8 %r
}

; want: noundef value is poison
define i8 @outside_range_noundef() {
  %r = call noundef i8 @small(i8 10)
  ret i8 %r
}

; want: another calling convention
define i8 @wrong_convention() {
  %r = call fastcc i8 @small(i8 1)
  ret i8 %r
}

; want: read of %slot outside its lifetime
define i8 @dangling() {
  %p = call ptr @local()
  %r = load i8, ptr %p
  ret i8 %r
}

; want: returned 6
define i64 @variadic() {
  %r = call i64 (...) @second(i32 5, i64 6)
  ret i64 %r
}

; want: variadic arguments
define i64 @too_few() {
  %r = call i64 (...) @second(i32 5)
  ret i64 %r
}

; want: the assumption is false
define void @false_assumption() {
  call void @llvm.assume(i1 false)
  ret void
}

; want: trapped
define void @trap() {
  call void @llvm.trap()
  unreachable
}

; want: bytes of memory
define void @endless_recursion() {
  call void @endless_recursion()
  ret void
}

; want: more than 1000000 steps
define void @endless_loop() {
  br label %loop
loop:
  br label %loop
}

@label = constant ptr blockaddress(@label_in_memory, %a)

; want: returned true
define i1 @label_in_memory() {
  br label %a
a:
  %p = load ptr, ptr @label
  %r = icmp eq ptr %p, blockaddress(@label_in_memory, %a)
  ret i1 %r
}

; want: returned 5
define i32 @empty_assembly() {
  call void asm sideeffect "", "~{memory}"()
  %r = call i32 asm sideeffect "", "=r,0,~{flags}"(i32 5)
  ret i32 %r
}

; want: unsupported: inline assembly
define void @other_assembly() {
  call void asm sideeffect "nop", ""()
  ret void
}
