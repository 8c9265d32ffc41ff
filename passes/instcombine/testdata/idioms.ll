; RUN: ir-opt -passes=instcombine -validate-each=test -S %s | FileCheck %s

@classes = constant [5 x i8] c"\01\00\01\00\01"

define i1 @table_as_bits(i64 %i) {
; CHECK-LABEL: define i1 @table_as_bits(
; CHECK-SAME: i64 [[I:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = lshr i64 21, [[I]]
; CHECK-NEXT:    [[R:%.*]] = trunc i64 [[TMP1]] to i1
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
;
  %p = getelementptr inbounds i8, ptr @classes, i64 %i
  %class = load i8, ptr %p
  %r = icmp ne i8 %class, 0
  ret i1 %r
}

define i32 @byte_swap(i32 %x) {
; CHECK-LABEL: define i32 @byte_swap(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = call i32 @llvm.bswap.i32(i32 [[X]])
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
  %halves = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 16)
  %up = shl i32 %halves, 8
  %odd = and i32 %up, -16711936
  %down = lshr i32 %halves, 8
  %even = and i32 %down, 16711935
  %r = or i32 %odd, %even
  ret i32 %r
}

define i16 @bytes_of_two_values(i16 %x, i16 %y) {
; CHECK-LABEL: define i16 @bytes_of_two_values(
; CHECK-SAME: i16 [[X:%.*]], i16 [[Y:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = call i16 @llvm.fshl.i16(i16 [[X]], i16 [[Y]], i16 8)
; CHECK-NEXT:    ret i16 [[R]]
; CHECK-NEXT:  }
;
  %up = shl i16 %x, 8
  %down = lshr i16 %y, 8
  %r = or i16 %up, %down
  ret i16 %r
}

define i8 @saturation(i8 %a, i8 %b) {
; CHECK-LABEL: define i8 @saturation(
; CHECK-SAME: i8 [[A:%.*]], i8 [[B:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = call i8 @llvm.sadd.sat.i8(i8 [[A]], i8 [[B]])
; CHECK-NEXT:    ret i8 [[TMP1]]
; CHECK-NEXT:  }
;
  %x = sext i8 %a to i32
  %y = sext i8 %b to i32
  %sum = add i32 %x, %y
  %capped = call i32 @llvm.smin.i32(i32 %sum, i32 127)
  %narrow = trunc i32 %capped to i8
  %low = icmp slt i32 %sum, -128
  %r = select i1 %low, i8 -128, i8 %narrow
  ret i8 %r
}

define i8 @not_the_value_at_the_bound(i8 %x) {
; CHECK-LABEL: define i8 @not_the_value_at_the_bound(
; CHECK-SAME: i8 [[X:%.*]]) {
; CHECK-NEXT:    [[NEXT:%.*]] = mul i8 [[X]], 3
; CHECK-NEXT:    [[SMALL:%.*]] = icmp ult i8 [[X]], 10
; CHECK-NEXT:    [[R:%.*]] = select i1 [[SMALL]], i8 [[NEXT]], i8 33
; CHECK-NEXT:    ret i8 [[R]]
; CHECK-NEXT:  }
;
  %next = mul i8 %x, 3
  %small = icmp ult i8 %x, 10
  %r = select i1 %small, i8 %next, i8 33
  ret i8 %r
}

; Neither %a nor %b may pass its poison on where %c hides it.
define i1 @common_condition(i1 %a, i1 %b, i1 %c) {
; CHECK-LABEL: define i1 @common_condition(
; CHECK-SAME: i1 [[A:%.*]], i1 [[B:%.*]], i1 [[C:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = select i1 [[A]], i1 true, i1 [[B]]
; CHECK-NEXT:    [[R:%.*]] = select i1 [[C]], i1 [[TMP1]], i1 false
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
;
  %first = select i1 %c, i1 %a, i1 false
  %second = select i1 %c, i1 %b, i1 false
  %r = select i1 %first, i1 true, i1 %second
  ret i1 %r
}

define i1 @array_too_large(i64 noundef %n) {
; CHECK-LABEL: define i1 @array_too_large(
; CHECK-SAME: i64 noundef [[N:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = icmp ugt i64 [[N]], 100
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
;
  %pair = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %n, i64 24)
  %bytes = extractvalue { i64, i1 } %pair, 0
  %wraps = extractvalue { i64, i1 } %pair, 1
  %large = icmp ugt i64 %bytes, 2400
  %r = or i1 %wraps, %large
  ret i1 %r
}

define i1 @three_way_phi(i1 %c, i32 %a, i32 %b, i32 %d) {
; CHECK-LABEL: define i1 @three_way_phi(
; CHECK-SAME: i1 [[C:%.*]], i32 [[A:%.*]], i32 [[B:%.*]], i32 [[D:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[TIE:.*]], label %[[JOIN:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[TIE]]:
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[JOIN]]:
; CHECK-NEXT:    [[TMP0:%.*]] = phi i32 [ [[B]], %[[ENTRY]] ], [ [[D]], %[[TIE]] ]
; CHECK-NEXT:    [[LESS:%.*]] = icmp ult i32 [[A]], [[TMP0]]
; CHECK-NEXT:    ret i1 [[LESS]]
; CHECK-NEXT:  }
;
entry:
  %first = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %b)
  br i1 %c, label %tie, label %join
tie:
  %second = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %d)
  br label %join
join:
  %order = phi i8 [ %first, %entry ], [ %second, %tie ]
  %less = icmp eq i8 %order, -1
  ret i1 %less
}

define i8 @only_the_scope_that_separates(ptr %p, ptr %q) {
; CHECK-LABEL: define i8 @only_the_scope_that_separates(
; CHECK-SAME: ptr [[P:%.*]], ptr [[Q:%.*]]) {
; CHECK-NEXT:    call void @llvm.experimental.noalias.scope.decl(metadata ![[META0:[0-9]+]])
; CHECK-NEXT:    store i8 0, ptr [[P]], align 1, !alias.scope ![[META0]]
; CHECK-NEXT:    [[R:%.*]] = load i8, ptr [[Q]], align 1, !noalias ![[META3:[0-9]+]]
; CHECK-NEXT:    ret i8 [[R]]
; CHECK-NEXT:  }
;
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  store i8 0, ptr %p, !alias.scope !3
  %r = load i8, ptr %q, !noalias !5
  ret i8 %r
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
!5 = !{!1, !2}
