; RUN: ir-opt -passes='simplifycfg<hoist-common-insts;sink-common-insts>' -verify-each -S %s | FileCheck %s
; RUN: ir-opt -passes='simplifycfg<hoist-common-insts;sink-common-insts>' -validate-each=test -disable-output %s

declare void @a(i32)
declare void @b(i32)

define void @hoists_with_common_flags(i1 %c, i32 %x) {
; CHECK-LABEL: define void @hoists_with_common_flags(
; CHECK-SAME: i1 [[C:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[Y:%.*]] = add nsw i32 [[X]], 1
; CHECK-NEXT:    br i1 [[C]], label %[[LEFT:.*]], label %[[RIGHT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[COMMON_RET:.*]]:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  [[LEFT]]:
; CHECK-NEXT:    call void @a(i32 [[Y]])
; CHECK-NEXT:    br label %[[COMMON_RET]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[RIGHT]]:
; CHECK-NEXT:    call void @b(i32 [[Y]])
; CHECK-NEXT:    br label %[[COMMON_RET]]
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %left, label %right
left:
  %y = add nuw nsw i32 %x, 1
  call void @a(i32 %y)
  ret void
right:
  %z = add nsw i32 %x, 1
  call void @b(i32 %z)
  ret void
}

define void @load_stays_below_a_write(i1 %c, ptr %p, ptr %q) {
; CHECK-LABEL: define void @load_stays_below_a_write(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]], ptr [[Q:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[LEFT:.*]], label %[[RIGHT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[COMMON_RET:.*]]:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  [[LEFT]]:
; CHECK-NEXT:    store i32 0, ptr [[Q]], align 4
; CHECK-NEXT:    [[Y:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    call void @a(i32 [[Y]])
; CHECK-NEXT:    br label %[[COMMON_RET]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[RIGHT]]:
; CHECK-NEXT:    store i32 1, ptr [[Q]], align 4
; CHECK-NEXT:    [[Z:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    call void @b(i32 [[Z]])
; CHECK-NEXT:    br label %[[COMMON_RET]]
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %left, label %right
left:
  store i32 0, ptr %q
  %y = load i32, ptr %p
  call void @a(i32 %y)
  ret void
right:
  store i32 1, ptr %q
  %z = load i32, ptr %p
  call void @b(i32 %z)
  ret void
}

define void @sinks_with_a_phi(i1 %c, ptr %p) {
; CHECK-LABEL: define void @sinks_with_a_phi(
; CHECK-SAME: i1 [[C:%.*]], ptr [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[LEFT:.*]], label %[[RIGHT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LEFT]]:
; CHECK-NEXT:    call void @a(i32 0)
; CHECK-NEXT:    br label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[RIGHT]]:
; CHECK-NEXT:    call void @b(i32 0)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    [[TMP0:%.*]] = phi i32 [ 2, %[[RIGHT]] ], [ 1, %[[LEFT]] ]
; CHECK-NEXT:    store i32 [[TMP0]], ptr [[P]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %left, label %right
left:
  call void @a(i32 0)
  store i32 1, ptr %p, align 4
  br label %end
right:
  call void @b(i32 0)
  store i32 2, ptr %p, align 4
  br label %end
end:
  ret void
}

define void @nomerge_calls_stay_apart(i1 %c) {
; CHECK-LABEL: define void @nomerge_calls_stay_apart(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[LEFT:.*]], label %[[RIGHT:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LEFT]]:
; CHECK-NEXT:    call void @a(i32 0) #[[ATTR0:[0-9]+]]
; CHECK-NEXT:    br label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[RIGHT]]:
; CHECK-NEXT:    call void @a(i32 0) #[[ATTR0]]
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %left, label %right
left:
  call void @a(i32 0) nomerge
  br label %end
right:
  call void @a(i32 0) nomerge
  br label %end
end:
  ret void
}

define void @merged_call_promises_less(i1 %c) {
; CHECK-LABEL: define void @merged_call_promises_less(
; CHECK-SAME: i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[LEFT:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[LEFT]]:
; CHECK-NEXT:    call void @b(i32 0)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    call void @a(i32 0)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  br i1 %c, label %left, label %right
left:
  call void @b(i32 0)
  call void @a(i32 0)
  br label %end
right:
  call void @a(i32 0) memory(read)
  br label %end
end:
  ret void
}
