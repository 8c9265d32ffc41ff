; RUN: ir-opt -passes='coro-early,coro-cleanup' -verify-each -S %s | FileCheck %s

; CHECK: @NoopCoro.Frame.Const = private constant { ptr, ptr } { ptr @__NoopCoro_ResumeDestroy, ptr @__NoopCoro_ResumeDestroy }

; CHECK-LABEL: @handles(
; CHECK-NEXT: [[RESUME:%.*]] = load ptr, ptr %h
; CHECK-NEXT: call fastcc void [[RESUME]](ptr %h)
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr inbounds i8, ptr %h, i64 8
; CHECK-NEXT: [[DESTROY:%.*]] = load ptr, ptr [[FIELD]]
; CHECK-NEXT: call fastcc void [[DESTROY]](ptr %h)
; CHECK-NEXT: [[FIRST:%.*]] = load ptr, ptr %h
; CHECK-NEXT: icmp eq ptr [[FIRST]], null
; CHECK-NEXT: getelementptr inbounds i8, ptr %h, i64 32
; CHECK-NEXT: getelementptr inbounds i8, ptr %h, i64 -16
; CHECK-NEXT: ret ptr @NoopCoro.Frame.Const
define ptr @handles(ptr %h) {
  call void @llvm.coro.resume(ptr %h)
  call void @llvm.coro.destroy(ptr %h)
  %done = call i1 @llvm.coro.done(ptr %h)
  %promise = call ptr @llvm.coro.promise(ptr %h, i32 32, i1 false)
  %frame = call ptr @llvm.coro.promise(ptr %h, i32 4, i1 true)
  %noop = call ptr @llvm.coro.noop()
  ret ptr %noop
}
