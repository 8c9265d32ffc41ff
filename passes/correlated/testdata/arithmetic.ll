; Ranges make arithmetic unsigned, narrower or needless.
; RUN: ir-opt -passes=correlated-propagation -S %s | FileCheck %s
; RUN: ir-opt -passes=correlated-propagation -stats -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS

; STATS: 6 correlated-propagation {{ *}}- instructions improved

define i32 @signed_division(i32 range(i32 0, 1000) %x) {
; CHECK-LABEL: define i32 @signed_division(
; CHECK-SAME: i32 range(i32 0, 1000) [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = trunc i32 [[X]] to i16
; CHECK-NEXT:    [[TMP2:%.*]] = udiv i16 [[TMP1]], 7
; CHECK-NEXT:    [[R:%.*]] = zext i16 [[TMP2]] to i32
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
  %r = sdiv i32 %x, 7
  ret i32 %r
}

define i32 @needless_remainder(i32 range(i32 0, 7) %x) {
; CHECK-LABEL: define i32 @needless_remainder(
; CHECK-SAME: i32 range(i32 0, 7) [[X:%.*]]) {
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
;
  %r = urem i32 %x, 7
  ret i32 %r
}

define i64 @extension(i32 %x) {
; CHECK-LABEL: define i64 @extension(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[POSITIVE:%.*]] = icmp sgt i32 [[X]], 0
; CHECK-NEXT:    br i1 [[POSITIVE]], label %[[THEN:.*]], label %[[ELSE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[THEN]]:
; CHECK-NEXT:    [[WIDE:%.*]] = zext nneg i32 [[X]] to i64
; CHECK-NEXT:    ret i64 [[WIDE]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[ELSE]]:
; CHECK-NEXT:    ret i64 0
; CHECK-NEXT:  }
;
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %then, label %else
then:
  %wide = sext i32 %x to i64
  ret i64 %wide
else:
  ret i64 0
}

define i32 @absolute(i32 range(i32 -9, 0) %x) {
; CHECK-LABEL: define i32 @absolute(
; CHECK-SAME: i32 range(i32 -9, 0) [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = sub nsw i32 0, [[X]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
  %r = call i32 @llvm.abs.i32(i32 %x, i1 false)
  ret i32 %r
}

define i32 @minimum(i32 range(i32 0, 9) %x, i32 range(i32 9, 20) %y) {
; CHECK-LABEL: define i32 @minimum(
; CHECK-SAME: i32 range(i32 0, 9) [[X:%.*]], i32 range(i32 9, 20) [[Y:%.*]]) {
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
;
  %r = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  ret i32 %r
}

define i1 @checked(i8 range(i8 0, 100) %x, ptr %out) {
; CHECK-LABEL: define i1 @checked(
; CHECK-SAME: i8 range(i8 0, 100) [[X:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[PAIR:%.*]] = add nuw i8 [[X]], 100
; CHECK-NEXT:    [[TMP1:%.*]] = insertvalue { i8, i1 } { i8 poison, i1 false }, i8 [[PAIR]], 0
; CHECK-NEXT:    [[SUM:%.*]] = extractvalue { i8, i1 } [[TMP1]], 0
; CHECK-NEXT:    store i8 [[PAIR]], ptr [[OUT]], align 1
; CHECK-NEXT:    [[CARRY:%.*]] = extractvalue { i8, i1 } [[TMP1]], 1
; CHECK-NEXT:    ret i1 false
; CHECK-NEXT:  }
;
  %pair = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 100)
  %sum = extractvalue { i8, i1 } %pair, 0
  store i8 %sum, ptr %out
  %carry = extractvalue { i8, i1 } %pair, 1
  ret i1 %carry
}
