; RUN: ir-opt -S -verify-each -passes=lower-constant-intrinsics %s | FileCheck %s

@g = global [8 x i8] zeroinitializer
@replaceable = weak global [8 x i8] zeroinitializer

declare void @only_for_constants()
declare void @use(...)

; CHECK-LABEL: @removes_guarded_code(
; CHECK-NOT: call
; CHECK: ret void
define void @removes_guarded_code(i32 %x) {
  %c = call i1 @llvm.is.constant.i32(i32 %x)
  %n = xor i1 %c, true
  br i1 %n, label %done, label %special
special:
  call void @only_for_constants()
  br label %done
done:
  ret void
}

; CHECK-LABEL: @addresses_are_not_constants(
; CHECK-NEXT: @use(i1 true, i1 false)
define void @addresses_are_not_constants() {
  %a = call i1 @llvm.is.constant.i32(i32 3)
  %b = call i1 @llvm.is.constant.p0(ptr @g)
  call void (...) @use(i1 %a, i1 %b)
  ret void
}

; CHECK-LABEL: @sizes(
; CHECK: @use(i64 30, i64 6, i64 0, i64 -1, i64 0, i64 -1, i64 0, i64 -1)
define void @sizes(i1 %c, ptr %p) {
  %slot = alloca [32 x i8]
  %either = select i1 %c, ptr %slot, ptr @g
  %in = getelementptr i8, ptr %either, i64 2
  %past = getelementptr i8, ptr @g, i64 9
  %most = call i64 @llvm.objectsize.i64.p0(ptr %in, i1 false, i1 false, i1 false)
  %least = call i64 @llvm.objectsize.i64.p0(ptr %in, i1 true, i1 false, i1 false)
  %none = call i64 @llvm.objectsize.i64.p0(ptr %past, i1 false, i1 false, i1 false)
  %unknown.most = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)
  %unknown.least = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 false, i1 false)
  %weak = call i64 @llvm.objectsize.i64.p0(ptr @replaceable, i1 false, i1 false, i1 false)
  %null = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 false, i1 false)
  %null.unknown = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 true, i1 false)
  call void (...) @use(i64 %most, i64 %least, i64 %none, i64 %unknown.most, i64 %unknown.least, i64 %weak, i64 %null, i64 %null.unknown)
  ret void
}
