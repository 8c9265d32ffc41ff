; RUN: ir-opt -passes='coro-early,coro-split,coro-cleanup' -verify-each -S %s -o %t
; RUN: FileCheck %s < %t
; RUN: FileCheck %s --check-prefix=PART < %t

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @use(i32)
declare void @keep(ptr)

; Only what is used after the suspension takes room.
; CHECK-LABEL: define ptr @values(
; CHECK: @malloc(i64 24)
; CHECK: store i32 %later,
; CHECK-NOT: store i32 %now
; CHECK: ret ptr %memory
; PART-LABEL: define internal fastcc void @values.resume(ptr noundef nonnull align 8 dereferenceable(24) %frame)
; PART: %later = load i32
; PART: call void @use(i32 %later)
; PART-LABEL: @values.destroy(
; PART-NOT: @use
; PART: call void @free(ptr %frame)
define ptr @values(i32 %x) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %now = add i32 %x, 1
  %later = add i32 %x, 2
  call void @use(i32 %now)
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %end [ i8 0, label %resumed
                                 i8 1, label %cleanup ]
resumed:
  call void @use(i32 %later)
  br label %cleanup
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %end
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}

; The promise comes first. Then what has escaped and is alive, but not what is dead or is written afresh.
; CHECK-LABEL: define ptr @locals(
; CHECK: @malloc(i64 144)
; CHECK: %promise.addr = getelementptr inbounds i8, ptr %memory, i64 16
; CHECK: call void @keep(ptr %promise.addr)
; CHECK: call void @keep(ptr %dead)
; PART-LABEL: @locals.resume(
; PART: %afresh = alloca i32
define ptr @locals() presplitcoroutine {
entry:
  %alive = alloca [100 x i8]
  %dead = alloca [1000 x i8]
  %afresh = alloca i32
  %promise = alloca [20 x i8], align 8
  %id = call token @llvm.coro.id(i32 0, ptr %promise, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call void @keep(ptr %promise)
  call void @keep(ptr %alive)
  call void @llvm.lifetime.start.p0(ptr %dead)
  call void @keep(ptr %dead)
  call void @llvm.lifetime.end.p0(ptr %dead)
  store i32 1, ptr %afresh
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %end [ i8 0, label %resumed
                                 i8 1, label %cleanup ]
resumed:
  store i32 2, ptr %afresh
  %v = load i32, ptr %afresh
  call void @use(i32 %v)
  br label %cleanup
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %end
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}

; What was written before there was a frame is copied to it.
; CHECK-LABEL: define ptr @early(
; CHECK: @llvm.memcpy{{.*}}, ptr %copy, i64 8,
; CHECK: @llvm.memcpy{{.*}}, ptr %pair, i64 8,
define ptr @early(ptr byval(i64) align 8 %copy) presplitcoroutine {
entry:
  %pair = alloca [2 x i32]
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 1, ptr %second
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %end [ i8 0, label %resumed
                                 i8 1, label %cleanup ]
resumed:
  %v = load i32, ptr %second
  call void @use(i32 %v)
  call void @keep(ptr %copy)
  br label %cleanup
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %end
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}

; The frame is not read once it is freed.
; PART-LABEL: @late.destroy(
; PART: %x = load i32
; PART: call void @free(
; PART-NEXT: call void @use(i32 %x)
define ptr @late(i32 %x) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %end [ i8 0, label %resumed
                                 i8 1, label %cleanup ]
resumed:
  br label %cleanup
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  call void @use(i32 %x)
  br label %end
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}

; Nor is it written once await_suspend has been called.
; CHECK-LABEL: define ptr @transfer(
; CHECK: call ptr @next(ptr null, ptr %memory)
; CHECK-NOT: store
; CHECK: call fastcc void %
; CHECK-NOT: store
; CHECK: ret ptr
; PART-LABEL: @transfer.resume(
; PART: [[NEXT:%.*]] = call ptr @next(ptr null, ptr %frame)
; PART-NEXT: [[RESUME:%.*]] = load ptr, ptr [[NEXT]]
; PART-NEXT: musttail call fastcc void [[RESUME]](ptr [[NEXT]])
; PART-NEXT: ret void
define ptr @transfer(i32 %x) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br label %loop
loop:
  %save = call token @llvm.coro.save(ptr null)
  call void @llvm.coro.await.suspend.handle(ptr null, ptr %handle, ptr @next)
  %sunk = add i32 %x, 1
  %state = call i8 @llvm.coro.suspend(token %save, i1 false)
  switch i8 %state, label %end [ i8 0, label %resumed
                                 i8 1, label %cleanup ]
resumed:
  call void @use(i32 %sunk)
  br label %loop
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %end
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}

declare ptr @next(ptr, ptr)

; CHECK-LABEL: define ptr @done(
; CHECK: store ptr null, ptr %memory
; PART-LABEL: @done.resume(
; PART-NOT: @free
; PART-LABEL: @done.destroy(
; PART: @free
define ptr @done() presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %state = call i8 @llvm.coro.suspend(token none, i1 true)
  switch i8 %state, label %end [ i8 0, label %resumed
                                 i8 1, label %cleanup ]
resumed:
  unreachable
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %end
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}
