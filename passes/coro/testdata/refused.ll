; RUN: split-file %s %t
; RUN: not ir-opt -O0 -disable-output %t/retcon.ll 2>&1 | FileCheck %s --check-prefix=RETCON
; RUN: ir-opt -passes=sroa,instcombine -S %t/retcon.ll | FileCheck %s --check-prefix=KEPT
; RUN: not ir-opt -O0 -disable-output %t/dynamic.ll 2>&1 | FileCheck %s --check-prefix=DYNAMIC

; RETCON: retcon.ll:2:3: error: {{.*}}cannot lower the coroutine 'f': only the switched-resume form is supported, and it calls llvm.coro.id.retcon
; KEPT: call token @llvm.coro.id.retcon(
; DYNAMIC: error: {{.*}}an alloca of no fixed size is used across a suspension

;--- retcon.ll
define ptr @f(ptr %buffer) {
  %id = call token @llvm.coro.id.retcon(i32 8, i32 4, ptr %buffer, ptr @prototype, ptr @malloc, ptr @free)
  %handle = call ptr @llvm.coro.begin(token %id, ptr null)
  %unwinds = call i1 (...) @llvm.coro.suspend.retcon.i1()
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  unreachable
}

declare ptr @prototype(ptr, i1)
declare ptr @malloc(i64)
declare void @free(ptr)

;--- dynamic.ll
define ptr @f(i32 %n) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %array = alloca i8, i32 %n
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %end [ i8 0, label %resumed
                                 i8 1, label %cleanup ]
resumed:
  call void @keep(ptr %array)
  br label %cleanup
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %end
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @use(i32)
declare void @keep(ptr)
