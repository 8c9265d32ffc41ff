; The intrinsics that can throw reach the handler of the invoke. The others stay calls.
; RUN: ir-opt -S -verify-each -passes=always-inline %s | FileCheck %s

declare i32 @personality(...)

define internal void @callee(ptr %p) alwaysinline {
  call void @llvm.sideeffect()
  call void @llvm.coro.resume(ptr %p)
  call void @llvm.wasm.throw(i32 0, ptr %p)
  ret void
}

; CHECK-LABEL: @caller(
; CHECK: call void @llvm.sideeffect()
; CHECK-NEXT: invoke void @llvm.coro.resume(
; CHECK-NEXT: unwind label %handler
; CHECK: invoke void @llvm.wasm.throw(
; CHECK-NEXT: unwind label %handler
define i1 @caller(ptr %p) personality ptr @personality {
  invoke void @callee(ptr %p) to label %done unwind label %handler
done:
  ret i1 false
handler:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i1 true
}
