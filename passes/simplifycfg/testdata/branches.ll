; RUN: ir-opt -passes=simplifycfg -verify-each -S %s | FileCheck %s

declare void @a()
declare void @b()
declare void @use(i1)
declare void @barrier() convergent

define i32 @merges_blocks_and_folds_constants(i32 %x) {
; CHECK-LABEL: define i32 @merges_blocks_and_folds_constants(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[Y:%.*]] = add i32 [[X]], 1
; CHECK-NEXT:    ret i32 [[Y]]
; CHECK-NEXT:  }
;
entry:
  br i1 true, label %live, label %dead
dead:
  call void @a()
  br label %end
live:
  %y = add i32 %x, 1
  br label %end
end:
  %r = phi i32 [ 0, %dead ], [ %y, %live ]
  ret i32 %r
}

define i32 @diamond_becomes_select(i1 %c, i32 %x) {
; CHECK-LABEL: define i32 @diamond_becomes_select(
; CHECK-SAME: i1 [[C:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[Y:%.*]] = add nsw i32 [[X]], 1
; CHECK-NEXT:    [[SPEC_SELECT:%.*]] = select i1 [[C]], i32 [[Y]], i32 [[X]], !prof ![[META0:[0-9]+]]
; CHECK-NEXT:    ret i32 [[SPEC_SELECT]]
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %then, label %end, !prof !0
then:
  %y = add nsw i32 %x, 1
  br label %end
end:
  %r = phi i32 [ %y, %then ], [ %x, %entry ]
  ret i32 %r
}

define i32 @division_stays_guarded(i1 %c, i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @division_stays_guarded(
; CHECK-SAME: i1 [[C:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    [[Q:%.*]] = udiv i32 [[X]], [[Y]]
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    [[R:%.*]] = phi i32 [ [[Q]], %[[THEN]] ], [ 0, %[[ENTRY]] ]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %then, label %end
then:
  %q = udiv i32 %x, %y
  br label %end
end:
  %r = phi i32 [ %q, %then ], [ 0, %entry ]
  ret i32 %r
}

define void @implied_branch(i32 %x) {
; CHECK-LABEL: define void @implied_branch(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[SMALL:%.*]] = icmp ult i32 [[X]], 4
; CHECK-NEXT:    br i1 [[SMALL]], label %[[NEXT:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[NEXT]]:
; CHECK-NEXT:    call void @a()
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  %small = icmp ult i32 %x, 4
  br i1 %small, label %next, label %end
next:
  call void @a()
  %large = icmp ugt i32 %x, 9
  br i1 %large, label %never, label %end
never:
  call void @b()
  br label %end
end:
  ret void
}

define void @threads_a_phi_with_other_uses(i1 %c) {
; CHECK-LABEL: define void @threads_a_phi_with_other_uses(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[LEFT:.*]], label %[[RIGHT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LEFT]]:
; CHECK-NEXT:    call void @a()
; CHECK-NEXT:    call void @use(i1 true)
; CHECK-NEXT:    call void @a()
; CHECK-NEXT:    br label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[RIGHT]]:
; CHECK-NEXT:    call void @b()
; CHECK-NEXT:    call void @use(i1 false)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %left, label %right
left:
  call void @a()
  br label %join
right:
  call void @b()
  br label %join
join:
  %again = phi i1 [ true, %left ], [ false, %right ]
  call void @use(i1 %again)
  br i1 %again, label %more, label %end
more:
  call void @a()
  br label %end
end:
  ret void
}

define void @convergent_call_is_not_copied(i1 %c) {
; CHECK-LABEL: define void @convergent_call_is_not_copied(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[LEFT:.*]], label %[[JOIN:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LEFT]]:
; CHECK-NEXT:    call void @a()
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[JOIN]]:
; CHECK-NEXT:    [[AGAIN:%.*]] = phi i1 [ true, %[[LEFT]] ], [ false, %[[ENTRY]] ]
; CHECK-NEXT:    call void @barrier()
; CHECK-NEXT:    br i1 [[AGAIN]], label %[[MORE:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[MORE]]:
; CHECK-NEXT:    call void @b()
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %left, label %join
left:
  call void @a()
  br label %join
join:
  %again = phi i1 [ true, %left ], [ false, %entry ]
  call void @barrier()
  br i1 %again, label %more, label %end
more:
  call void @b()
  br label %end
end:
  ret void
}

define void @store_over_a_store_is_speculated(i1 %c, ptr %p) {
; CHECK-LABEL: define void @store_over_a_store_is_speculated(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    store i32 1, ptr [[P]], align 4
; CHECK-NEXT:    [[SPEC_STORE_SELECT:%.*]] = select i1 [[C]], i32 2, i32 1
; CHECK-NEXT:    store i32 [[SPEC_STORE_SELECT]], ptr [[P]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  store i32 1, ptr %p
  br i1 %c, label %then, label %end
then:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

define void @store_is_not_invented(i1 %c, ptr %p) {
; CHECK-LABEL: define void @store_is_not_invented(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[OLD:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    store i32 2, ptr [[P]], align 4
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  %old = load i32, ptr %p
  br i1 %c, label %then, label %end
then:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

define i32 @block_keeps_its_address(i1 %c, ptr %p) {
; CHECK-LABEL: define i32 @block_keeps_its_address(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    store ptr blockaddress(@block_keeps_its_address, %[[HERE:.*]]), ptr [[P]], align 8
; CHECK-NEXT:    br i1 [[C]], label %[[HERE]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[HERE]]:
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    [[R:%.*]] = phi i32 [ 0, %[[HERE]] ], [ 42, %[[ENTRY]] ]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
entry:
  store ptr blockaddress(@block_keeps_its_address, %here), ptr %p
  br i1 %c, label %here, label %end
here:
  br label %end
end:
  %r = phi i32 [ 0, %here ], [ 42, %entry ]
  ret i32 %r
}

define void @null_is_never_called(i1 %c, ptr %f) {
; CHECK-LABEL: define void @null_is_never_called(
; CHECK-SAME: i1 [[C:%.*]], ptr [[F:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[C_NOT:%.*]] = xor i1 [[C]], true
; CHECK-NEXT:    call void @llvm.assume(i1 [[C_NOT]])
; CHECK-NEXT:    call void [[F]]()
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %none, label %end
none:
  br label %end
end:
  %callee = phi ptr [ null, %none ], [ %f, %entry ]
  call void %callee()
  ret void
}

define void @unreachable_stops_at_a_call(i1 %c, ptr %p) {
; CHECK-LABEL: define void @unreachable_stops_at_a_call(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[FAIL:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[FAIL]]:
; CHECK-NEXT:    call void @a()
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %fail, label %end
fail:
  call void @a()
  store i32 0, ptr %p
  unreachable
end:
  ret void
}

!0 = !{!"branch_weights", i32 3, i32 5}
