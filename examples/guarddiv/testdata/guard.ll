; A second run finds every division guarded.
; RUN: guarddiv -passes=guard-div -verify-each -S %s | FileCheck %s
; RUN: guarddiv -passes=guard-div,guard-div -verify-each -S %s | FileCheck %s

define i32 @unknown(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @unknown(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = icmp eq i32 [[Y]], 0
; CHECK-NEXT:    br i1 [[TMP1]], label %[[ZERO:.*]], label %[[NONZERO:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[NONZERO]]:
; CHECK-NEXT:    [[QUOTIENT:%.*]] = sdiv i32 [[X]], [[Y]]
; CHECK-NEXT:    ret i32 [[QUOTIENT]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ZERO]]:
; CHECK-NEXT:    call void @llvm.trap()
; CHECK-NEXT:    unreachable
; CHECK-NEXT:  }
;
  %quotient = sdiv i32 %x, %y
  ret i32 %quotient
}

define i32 @constant(i32 %x) {
; CHECK-LABEL: define i32 @constant(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[REST:%.*]] = urem i32 [[X]], 10
; CHECK-NEXT:    ret i32 [[REST]]
; CHECK-NEXT:  }
;
  %rest = urem i32 %x, 10
  ret i32 %rest
}

define i32 @tested(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @tested(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[USABLE:%.*]] = icmp ne i32 [[Y]], 0
; CHECK-NEXT:    br i1 [[USABLE]], label %[[DIVIDE:.*]], label %[[JOIN:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[DIVIDE]]:
; CHECK-NEXT:    [[SAFE:%.*]] = udiv i32 [[X]], [[Y]]
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[JOIN]]:
; CHECK-NEXT:    [[EITHER:%.*]] = phi i32 [ [[SAFE]], %[[DIVIDE]] ], [ [[X]], %[[ENTRY]] ]
; CHECK-NEXT:    [[TMP0:%.*]] = icmp eq i32 [[Y]], 0
; CHECK-NEXT:    br i1 [[TMP0]], label %[[ZERO:.*]], label %[[NONZERO:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[NONZERO]]:
; CHECK-NEXT:    [[UNSAFE:%.*]] = udiv i32 [[EITHER]], [[Y]]
; CHECK-NEXT:    ret i32 [[UNSAFE]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ZERO]]:
; CHECK-NEXT:    call void @llvm.trap()
; CHECK-NEXT:    unreachable
; CHECK-NEXT:  }
;
entry:
  %usable = icmp ne i32 %y, 0
  br i1 %usable, label %divide, label %join
divide:
  %safe = udiv i32 %x, %y
  br label %join
join:
  %either = phi i32 [ %safe, %divide ], [ %x, %entry ]
  %unsafe = udiv i32 %either, %y
  ret i32 %unsafe
}
