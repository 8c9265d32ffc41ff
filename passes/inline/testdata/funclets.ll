; RUN: ir-opt -S -verify-each -passes=inline %s | FileCheck %s

declare i32 @__CxxFrameHandler3(...)
declare void @may_throw()

define void @wrapper() {
  call void @may_throw()
  ret void
}

define void @cleans_up() personality ptr @__CxxFrameHandler3 {
  invoke void @may_throw() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}

; CHECK-LABEL: @caller(
; CHECK:         invoke void @may_throw()
; CHECK:         cleanupret from %pad.i unwind label %outer
; CHECK:       outer:
; CHECK-NEXT:    %own = cleanuppad
; CHECK-NEXT:    call void @may_throw() [ "funclet"(token %own) ]
; CHECK-NEXT:    call void @cleans_up() [ "funclet"(token %own) ]
define void @caller() personality ptr @__CxxFrameHandler3 {
  invoke void @cleans_up() to label %done unwind label %outer
outer:
  %own = cleanuppad within none []
  call void @wrapper() [ "funclet"(token %own) ]
  call void @cleans_up() [ "funclet"(token %own) ]
  cleanupret from %own unwind to caller
done:
  ret void
}
