; RUN: ir-opt -passes=jump-threading -verify-each -S %s | FileCheck %s

declare i32 @get()
declare void @see(i32)
declare void @once() noduplicate

define i32 @phi_of_constants(i1 %c) {
; CHECK-LABEL: define i32 @phi_of_constants(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[LEFT:.*]], label %[[RIGHT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LEFT]]:
; CHECK-NEXT:    [[X:%.*]] = call i32 @get()
; CHECK-NEXT:    [[TWICE:%.*]] = shl i32 [[X]], 1
; CHECK-NEXT:    call void @see(i32 [[TWICE]])
; CHECK-NEXT:    br label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[RIGHT]]:
; CHECK-NEXT:    call void @see(i32 0)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    [[TWICE1:%.*]] = phi i32 [ 14, %[[RIGHT]] ], [ [[TWICE]], %[[LEFT]] ]
; CHECK-NEXT:    ret i32 [[TWICE1]]
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %left, label %right
left:
  %x = call i32 @get()
  br label %join
right:
  call void @see(i32 0)
  br label %join
join:
  %kind = phi i32 [ 1, %left ], [ 2, %right ]
  %value = phi i32 [ %x, %left ], [ 7, %right ]
  %twice = shl i32 %value, 1
  %isLeft = icmp eq i32 %kind, 1
  br i1 %isLeft, label %more, label %end
more:
  call void @see(i32 %twice)
  br label %end
end:
  ret i32 %twice
}

define void @range_on_an_edge(i32 %x) {
; CHECK-LABEL: define void @range_on_an_edge(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[SMALL:%.*]] = icmp ult i32 [[X]], 4
; CHECK-NEXT:    br i1 [[SMALL]], label %[[END:.*]], label %[[OTHER:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[OTHER]]:
; CHECK-NEXT:    call void @see(i32 0)
; CHECK-NEXT:    [[LARGE:%.*]] = icmp ugt i32 [[X]], 9
; CHECK-NEXT:    br i1 [[LARGE]], label %[[MORE:.*]], label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[MORE]]:
; CHECK-NEXT:    call void @see(i32 1)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  %small = icmp ult i32 %x, 4
  br i1 %small, label %join, label %other
other:
  call void @see(i32 0)
  br label %join
join:
  %large = icmp ugt i32 %x, 9
  br i1 %large, label %more, label %end
more:
  call void @see(i32 1)
  br label %end
end:
  ret void
}

define void @stored_flag(i1 %c, ptr %flag) {
; CHECK-LABEL: define void @stored_flag(
; CHECK-SAME: i1 [[C:%.*]], ptr [[FLAG:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[SET:.*]], label %[[JOIN_PRE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[SET]]:
; CHECK-NEXT:    store i32 1, ptr [[FLAG]], align 4
; CHECK-NEXT:    br label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[JOIN_PRE]]:
; CHECK-NEXT:    [[V:%.*]] = load i32, ptr [[FLAG]], align 4
; CHECK-NEXT:    [[CLEAR:%.*]] = icmp eq i32 [[V]], 0
; CHECK-NEXT:    br i1 [[CLEAR]], label %[[MORE:.*]], label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[MORE]]:
; CHECK-NEXT:    call void @see(i32 1)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %set, label %join
set:
  store i32 1, ptr %flag
  br label %join
join:
  %v = load i32, ptr %flag
  %clear = icmp eq i32 %v, 0
  br i1 %clear, label %more, label %end
more:
  call void @see(i32 1)
  br label %end
end:
  ret void
}

define void @call_may_change_the_flag(i1 %c, ptr %flag) {
; CHECK-LABEL: define void @call_may_change_the_flag(
; CHECK-SAME: i1 [[C:%.*]], ptr [[FLAG:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[SET:.*]], label %[[JOIN:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[SET]]:
; CHECK-NEXT:    store i32 1, ptr [[FLAG]], align 4
; CHECK-NEXT:    call void @see(i32 0)
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[JOIN]]:
; CHECK-NEXT:    [[V:%.*]] = load i32, ptr [[FLAG]], align 4
; CHECK-NEXT:    [[CLEAR:%.*]] = icmp eq i32 [[V]], 0
; CHECK-NEXT:    br i1 [[CLEAR]], label %[[MORE:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[MORE]]:
; CHECK-NEXT:    call void @see(i32 1)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %set, label %join
set:
  store i32 1, ptr %flag
  call void @see(i32 0)
  br label %join
join:
  %v = load i32, ptr %flag
  %clear = icmp eq i32 %v, 0
  br i1 %clear, label %more, label %end
more:
  call void @see(i32 1)
  br label %end
end:
  ret void
}

define void @noduplicate_call_is_not_copied(i1 %c, i1 %d) {
; CHECK-LABEL: define void @noduplicate_call_is_not_copied(
; CHECK-SAME: i1 [[C:%.*]], i1 [[D:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[LEFT:.*]], label %[[JOIN:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LEFT]]:
; CHECK-NEXT:    call void @see(i32 0)
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[JOIN]]:
; CHECK-NEXT:    [[AGAIN:%.*]] = phi i1 [ true, %[[LEFT]] ], [ [[D]], %[[ENTRY]] ]
; CHECK-NEXT:    call void @once()
; CHECK-NEXT:    br i1 [[AGAIN]], label %[[MORE:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[MORE]]:
; CHECK-NEXT:    call void @see(i32 1)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %left, label %join
left:
  call void @see(i32 0)
  br label %join
join:
  %again = phi i1 [ true, %left ], [ %d, %entry ]
  call void @once()
  br i1 %again, label %more, label %end
more:
  call void @see(i32 1)
  br label %end
end:
  ret void
}

define void @loop_keeps_one_entry() {
; CHECK-LABEL: define void @loop_keeps_one_entry(
; CHECK-SAME: ) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[HEADER:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[HEADER]]:
; CHECK-NEXT:    [[I:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[NEXT:%.*]], %[[BODY:.*]] ]
; CHECK-NEXT:    [[FIRST:%.*]] = icmp eq i32 [[I]], 0
; CHECK-NEXT:    br i1 [[FIRST]], label %[[BODY]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[BODY]]:
; CHECK-NEXT:    [[NEXT]] = call i32 @get()
; CHECK-NEXT:    br label %[[HEADER]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %first = icmp eq i32 %i, 0
  br i1 %first, label %body, label %end
body:
  %next = call i32 @get()
  br label %header
end:
  ret void
}
