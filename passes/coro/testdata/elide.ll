; RUN: ir-opt -passes='coro-early,coro-elide' -verify-each -S %s | FileCheck %s

@f.resumers = private constant [3 x ptr] [ptr @f.resume, ptr @f.destroy, ptr @f.cleanup]

declare ptr @f()
declare fastcc void @f.resume(ptr align 8 dereferenceable(40)) nounwind
declare fastcc void @f.destroy(ptr)
declare fastcc void @f.cleanup(ptr)
declare ptr @allocate(i1)
declare void @may_throw()

; CHECK-LABEL: define void @destroyed(
; CHECK: %frame = alloca [40 x i8], align 8
; CHECK: @allocate(i1 false)
; CHECK: call fastcc void @f.resume(ptr %frame)
; CHECK: call fastcc void @f.cleanup(ptr %frame)
define void @destroyed(i1 %c) {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr @f, ptr @f.resumers)
  %allocates = call i1 @llvm.coro.alloc(token %id)
  %memory = call ptr @allocate(i1 %allocates)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call void @llvm.coro.resume(ptr %handle)
  call void @llvm.coro.destroy(ptr %handle)
  ret void
}

; CHECK-LABEL: define void @not_always(
; CHECK: @allocate(i1 %allocates)
; CHECK: call fastcc void @f.resume(ptr %handle)
define void @not_always(i1 %c) {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr @f, ptr @f.resumers)
  %allocates = call i1 @llvm.coro.alloc(token %id)
  %memory = call ptr @allocate(i1 %allocates)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call void @llvm.coro.resume(ptr %handle)
  br i1 %c, label %destroy, label %exit
destroy:
  call void @llvm.coro.destroy(ptr %handle)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @not_on_unwinding(
; CHECK: @allocate(i1 %allocates)
define void @not_on_unwinding(i1 %c) {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr @f, ptr @f.resumers)
  %allocates = call i1 @llvm.coro.alloc(token %id)
  %memory = call ptr @allocate(i1 %allocates)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call void @may_throw()
  call void @llvm.coro.destroy(ptr %handle)
  ret void
}
