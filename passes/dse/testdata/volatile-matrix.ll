; RUN: ir-opt -S -verify-each -passes=dce,dse %s | FileCheck %s

; CHECK-LABEL: @unused(
; CHECK-NEXT:   alloca
; CHECK-NEXT:   column.major.load{{.*}} i1 true
; CHECK-NEXT:   column.major.store{{.*}} i1 true
; CHECK-NEXT:   ret void
define void @unused(ptr %p, <4 x float> %m) {
  %slot = alloca <4 x float>
  %a = call <4 x float> @llvm.matrix.column.major.load.v4f32.i64(ptr %p, i64 2, i1 true, i32 2, i32 2)
  %b = call <4 x float> @llvm.matrix.column.major.load.v4f32.i64(ptr %p, i64 2, i1 false, i32 2, i32 2)
  call void @llvm.matrix.column.major.store.v4f32.i64(<4 x float> %m, ptr %slot, i64 2, i1 true, i32 2, i32 2)
  call void @llvm.matrix.column.major.store.v4f32.i64(<4 x float> %m, ptr %slot, i64 2, i1 false, i32 2, i32 2)
  ret void
}
