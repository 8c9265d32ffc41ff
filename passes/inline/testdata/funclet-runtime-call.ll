; An Objective-C intrinsic becomes a real call later, so it joins the funclet although it cannot throw.
; RUN: ir-opt -passes=inline -S %s | FileCheck %s

declare void @may_throw()
declare i32 @__CxxFrameHandler3(...)

define internal void @drop(ptr %object) {
  call void @llvm.objc.release(ptr %object)
  ret void
}

; CHECK: call void @llvm.objc.release(ptr %object) [ "funclet"(token %pad) ]
define void @f(ptr %object) personality ptr @__CxxFrameHandler3 {
  invoke void @may_throw() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  call void @drop(ptr %object) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}
