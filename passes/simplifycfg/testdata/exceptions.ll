; RUN: ir-opt -passes=simplifycfg -verify-each -S %s | FileCheck %s

declare void @work()
declare void @clean()
declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)
declare i32 @__C_specific_handler(...)

define void @nounwind_invoke() personality ptr @__gxx_personality_v0 {
; CHECK-LABEL: define void @nounwind_invoke(
; CHECK-SAME: ) personality ptr @__gxx_personality_v0 {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    call void @work() #[[ATTR0:[0-9]+]]
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  invoke void @work() nounwind to label %end unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @clean()
  resume { ptr, i32 } %e
end:
  ret void
}

define void @empty_landing_pad() personality ptr @__gxx_personality_v0 {
; CHECK-LABEL: define void @empty_landing_pad(
; CHECK-SAME: ) personality ptr @__gxx_personality_v0 {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    call void @work()
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  invoke void @work() to label %end unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
end:
  ret void
}

define void @empty_cleanup() personality ptr @__CxxFrameHandler3 {
; CHECK-LABEL: define void @empty_cleanup(
; CHECK-SAME: ) personality ptr @__CxxFrameHandler3 {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    call void @work()
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  invoke void @work() to label %end unwind label %pad
pad:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
end:
  ret void
}

define void @hardware_faults_still_unwind() personality ptr @__C_specific_handler {
; CHECK-LABEL: define void @hardware_faults_still_unwind(
; CHECK-SAME: ) personality ptr @__C_specific_handler {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    invoke void @work() #[[ATTR0:[0-9]+]]
; CHECK-NEXT:            to label %[[END:.*]] unwind label %[[PAD:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[PAD]]:
; CHECK-NEXT:    [[CLEANUP:%.*]] = cleanuppad within none []
; CHECK-NEXT:    call void @clean() [ "funclet"(token [[CLEANUP]]) ]
; CHECK-NEXT:    cleanupret from [[CLEANUP]] unwind to caller
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  invoke void @work() nounwind to label %end unwind label %pad
pad:
  %cleanup = cleanuppad within none []
  call void @clean() [ "funclet"(token %cleanup) ]
  cleanupret from %cleanup unwind to caller
end:
  ret void
}

define void @unreachable_handler() personality ptr @__CxxFrameHandler3 {
; CHECK-LABEL: define void @unreachable_handler(
; CHECK-SAME: ) personality ptr @__CxxFrameHandler3 {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    invoke void @work()
; CHECK-NEXT:            to label %[[END:.*]] unwind label %[[DISPATCH:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[DISPATCH]]:
; CHECK-NEXT:    [[SWITCH:%.*]] = catchswitch within none [label %[[LIVE:.*]]] unwind to caller
; CHECK-EMPTY:
; CHECK-NEXT:  [[LIVE]]:
; CHECK-NEXT:    [[SECOND:%.*]] = catchpad within [[SWITCH]] [i32 2]
; CHECK-NEXT:    catchret from [[SECOND]] to label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  invoke void @work() to label %end unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %dead, label %live] unwind to caller
dead:
  %first = catchpad within %switch [i32 1]
  unreachable
live:
  %second = catchpad within %switch [i32 2]
  catchret from %second to label %end
end:
  ret void
}
