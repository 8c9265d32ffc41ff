; What other passes may not assume across a suspension.
; RUN: ir-opt -passes='coro-early,function(gvn,simplifycfg<hoist-common-insts>)' -verify-each -S %s | FileCheck %s

declare noalias ptr @malloc(i64)
declare void @print(i32)
declare void @left(ptr, i8)
declare void @right(ptr, i8)

; The caller gets the handle before it resumes, and may change the promise.
; CHECK-LABEL: @caller_writes_promise(
; CHECK:         %v = load i32
; CHECK-NEXT:    call void @print(i32 %v)
define ptr @caller_writes_promise() presplitcoroutine {
entry:
  %promise = alloca i32
  %id = call token @llvm.coro.id(i32 0, ptr %promise, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call noalias ptr @llvm.coro.begin(token %id, ptr %memory)
  store i32 1, ptr %promise
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %s, label %out [ i8 0, label %resume ]
resume:
  %v = load i32, ptr %promise
  call void @print(i32 %v)
  br label %out
out:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}

; The handle that is found from the promise is the frame, also if the promise is named by a cast.
; CHECK-LABEL: @promise_by_cast(
; CHECK:         %promise.addr = getelementptr {{.*}} ptr %handle, i64 16
; CHECK-NEXT:    store i32 1, ptr %promise.addr
define ptr @promise_by_cast(ptr %memory) presplitcoroutine {
  %promise = alloca i32
  %cast = bitcast ptr %promise to ptr
  %id = call token @llvm.coro.id(i32 0, ptr %cast, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  store i32 1, ptr %promise
  %found = call ptr @llvm.coro.promise(ptr %promise, i32 4, i1 true)
  call void @left(ptr %found, i8 0)
  ret ptr %handle
}

@local = thread_local global i32 0

; It may go on in another thread.
; CHECK-LABEL: @address_after_suspension(
; CHECK-NOT:     threadlocal
; CHECK:         llvm.coro.suspend
; CHECK-NEXT:    llvm.threadlocal.address
define void @address_after_suspension(i1 %c) presplitcoroutine {
  br i1 %c, label %x, label %y
x:
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  %p = call ptr @llvm.threadlocal.address(ptr @local)
  call void @left(ptr %p, i8 %s)
  ret void
y:
  %t = call i8 @llvm.coro.suspend(token none, i1 true)
  %q = call ptr @llvm.threadlocal.address(ptr @local)
  call void @right(ptr %q, i8 %t)
  ret void
}
