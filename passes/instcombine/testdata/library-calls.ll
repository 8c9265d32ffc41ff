; RUN: ir-opt -passes=instcombine -S %s | FileCheck %s
; RUN: ir-opt -passes=instcombine -stats -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS

; STATS: instcombine {{ *}}- library calls simplified

target triple = "x86_64-unknown-linux-gnu"

@hello = constant [6 x i8] c"hello\00"
@unterminated = constant [2 x i8] c"hi"
@mutable = global [6 x i8] c"hello\00"

declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
declare i32 @printf(ptr, ...)
declare double @sqrt(double)
declare double @pow(double, double)
declare double @floor(double)

define i64 @length() {
; CHECK-LABEL: define i64 @length(
; CHECK-SAME: ) {
; CHECK-NEXT:    ret i64 5
; CHECK-NEXT:  }
;
  %n = call i64 @strlen(ptr @hello)
  ret i64 %n
}

define i1 @is_empty(ptr %s) {
; CHECK-LABEL: define i1 @is_empty(
; CHECK-SAME: ptr [[S:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = load i8, ptr [[S]], align 1
; CHECK-NEXT:    [[EMPTY:%.*]] = icmp eq i8 [[TMP1]], 0
; CHECK-NEXT:    ret i1 [[EMPTY]]
; CHECK-NEXT:  }
;
  %n = call i64 @strlen(ptr %s)
  %empty = icmp eq i64 %n, 0
  ret i1 %empty
}

define i1 @are_equal(ptr %p, ptr %q, i64 %n) {
; CHECK-LABEL: define i1 @are_equal(
; CHECK-SAME: ptr [[P:%.*]], ptr [[Q:%.*]], i64 [[N:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = call i32 @bcmp(ptr [[P]], ptr [[Q]], i64 [[N]])
; CHECK-NEXT:    [[EQUAL:%.*]] = icmp eq i32 [[TMP1]], 0
; CHECK-NEXT:    ret i1 [[EQUAL]]
; CHECK-NEXT:  }
;
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 %n)
  %equal = icmp eq i32 %order, 0
  ret i1 %equal
}

define void @only_the_copy_that_fits(ptr %p, ptr %q) {
; CHECK-LABEL: define void @only_the_copy_that_fits(
; CHECK-SAME: ptr [[P:%.*]], ptr [[Q:%.*]]) {
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr [[P]], ptr [[Q]], i64 20, i1 false)
; CHECK-NEXT:    [[TMP1:%.*]] = call ptr @__memcpy_chk(ptr [[P]], ptr [[Q]], i64 21, i64 20)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 20, i64 20)
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 21, i64 20)
  ret void
}

define double @only_what_leaves_errno_alone(double %x) {
; CHECK-LABEL: define double @only_what_leaves_errno_alone(
; CHECK-SAME: double [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = call double @llvm.floor.f64(double [[X]])
; CHECK-NEXT:    [[ROOT:%.*]] = call double @sqrt(double [[TMP1]])
; CHECK-NEXT:    [[MAY_OVERFLOW:%.*]] = call double @pow(double [[ROOT]], double 2.000000e+00)
; CHECK-NEXT:    [[TMP2:%.*]] = freeze double [[MAY_OVERFLOW]]
; CHECK-NEXT:    [[TMP3:%.*]] = fmul double [[TMP2]], [[TMP2]]
; CHECK-NEXT:    ret double [[TMP3]]
; CHECK-NEXT:  }
;
  %whole = call double @floor(double %x)
  %root = call double @sqrt(double %whole)
  %may_overflow = call double @pow(double %root, double 2.0)
  %square = call double @pow(double %may_overflow, double 2.0) memory(none)
  ret double %square
}

define void @lengths_left_alone() {
; CHECK-LABEL: define void @lengths_left_alone(
; CHECK-SAME: ) {
; CHECK-NEXT:    [[A:%.*]] = call i64 @strlen(ptr @unterminated)
; CHECK-NEXT:    [[B:%.*]] = call i64 @strlen(ptr @mutable)
; CHECK-NEXT:    [[C:%.*]] = call i64 @strlen(ptr @hello) #[[ATTR4:[0-9]+]]
; CHECK-NEXT:    [[TMP1:%.*]] = call i32 (ptr, ...) @printf(ptr @mutable, i64 [[A]], i64 [[B]], i64 [[C]])
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
  %a = call i64 @strlen(ptr @unterminated)
  %b = call i64 @strlen(ptr @mutable)
  %c = call i64 @strlen(ptr @hello) nobuiltin
  call i32 (ptr, ...) @printf(ptr @mutable, i64 %a, i64 %b, i64 %c)
  ret void
}

define i64 @freestanding() "no-builtins" {
; CHECK-LABEL: define i64 @freestanding(
; CHECK-SAME: ) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:    [[N:%.*]] = call i64 @strlen(ptr @hello)
; CHECK-NEXT:    ret i64 [[N]]
; CHECK-NEXT:  }
;
  %n = call i64 @strlen(ptr @hello)
  ret i64 %n
}
