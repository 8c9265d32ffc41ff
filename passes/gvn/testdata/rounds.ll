; RUN: ir-opt -passes=gvn -verify-each -S %s | FileCheck %s

declare void @see(i32)
declare void @look() memory(none)

define i32 @load_is_hoisted_for_both_ways(i1 %c, ptr %p, ptr noalias %out) {
; CHECK-LABEL: define i32 @load_is_hoisted_for_both_ways(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]], ptr noalias [[OUT:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[X:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %then, label %end
then:
  %x = load i32, ptr %p
  store i32 %x, ptr %out
  br label %end
end:
  %y = load i32, ptr %p
  ret i32 %y
}

define i32 @load_is_not_hoisted_over_a_call(i1 %c, ptr %p, ptr noalias %out) {
; CHECK-LABEL: define i32 @load_is_not_hoisted_over_a_call(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]], ptr noalias [[OUT:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[ENTRY_END_CRIT_EDGE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ENTRY_END_CRIT_EDGE]]:
; CHECK-NEXT:    [[Y:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    br label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    call void @look()
; CHECK-NEXT:    [[X:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    [[Y1:%.*]] = phi i32 [ [[Y]], %[[ENTRY_END_CRIT_EDGE]] ], [ [[X]], %[[THEN]] ]
; CHECK-NEXT:    ret i32 [[Y1]]
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %then, label %end
then:
  call void @look()
  %x = load i32, ptr %p
  store i32 %x, ptr %out
  br label %end
end:
  %y = load i32, ptr %p
  ret i32 %y
}

define i32 @reload_is_the_tested_constant(ptr %p) {
; CHECK-LABEL: define i32 @reload_is_the_tested_constant(
; CHECK-SAME: ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[X:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    [[ONE:%.*]] = icmp eq i32 [[X]], 1
; CHECK-NEXT:    br i1 [[ONE]], label %[[THEN:.*]], label %[[ELSE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    ret i32 1
; CHECK-EMPTY:
; CHECK-NEXT:  [[ELSE]]:
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
;
entry:
  %x = load i32, ptr %p
  %one = icmp eq i32 %x, 1
  br i1 %one, label %then, label %else
then:
  %y = load i32, ptr %p
  ret i32 %y
else:
  %z = load i32, ptr %p
  ret i32 %z
}

; The phi is %second only once the back edge's value has been numbered.
define void @store_address_is_found_late(ptr %p, i1 %c) {
; CHECK-LABEL: define void @store_address_is_found_late(
; CHECK-SAME: ptr [[P:%.*]], i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[SECOND:%.*]] = getelementptr i8, ptr [[P]], i64 4
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LOOP]]:
; CHECK-NEXT:    store i32 5, ptr [[SECOND]], align 4
; CHECK-NEXT:    call void @see(i32 5)
; CHECK-NEXT:    br i1 [[C]], label %[[LOOP]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  %second = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %q = phi ptr [ %second, %entry ], [ %again, %loop ]
  store i32 5, ptr %q
  %x = load i32, ptr %second
  call void @see(i32 %x)
  %again = getelementptr i8, ptr %p, i64 4
  br i1 %c, label %loop, label %end
end:
  ret void
}

define i32 @after_a_volatile_load(ptr %p) {
; CHECK-LABEL: define i32 @after_a_volatile_load(
; CHECK-SAME: ptr [[P:%.*]]) {
; CHECK-NEXT:    [[X:%.*]] = load volatile i32, ptr [[P]], align 4
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
;
  %x = load volatile i32, ptr %p
  %y = load i32, ptr %p
  ret i32 %y
}
