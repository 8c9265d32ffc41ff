; RUN: ir-opt -passes='simplifycfg<switch-range-to-icmp;switch-to-lookup>' -verify-each -S %s | FileCheck %s

target datalayout = "e-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @switch.table.table = {{.*}}constant [4 x i32] [i32 70, i32 -3, i32 900, i32 12]

declare void @see(i32)

define i32 @chain_becomes_switch(i32 %x) {
; CHECK-LABEL: define i32 @chain_becomes_switch(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    switch i32 [[X]], label %[[OTHER:.*]] [
; CHECK-NEXT:      i32 1, label %[[END:.*]]
; CHECK-NEXT:      i32 5, label %[[FIVE:.*]]
; CHECK-NEXT:      i32 9, label %[[END_FOLD_SPLIT:.*]]
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  [[FIVE]]:
; CHECK-NEXT:    call void @see(i32 5)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[OTHER]]:
; CHECK-NEXT:    call void @see(i32 0)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END_FOLD_SPLIT]]:
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    [[R:%.*]] = phi i32 [ 10, %[[ENTRY]] ], [ 20, %[[FIVE]] ], [ 30, %[[END_FOLD_SPLIT]] ], [ 40, %[[OTHER]] ]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
entry:
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %end, label %second
second:
  %is5 = icmp eq i32 %x, 5
  br i1 %is5, label %five, label %third
third:
  %is9 = icmp eq i32 %x, 9
  br i1 %is9, label %end, label %other
five:
  call void @see(i32 5)
  br label %end
other:
  call void @see(i32 0)
  br label %end
end:
  %r = phi i32 [ 10, %entry ], [ 20, %five ], [ 30, %third ], [ 40, %other ]
  ret i32 %r
}

define void @range_becomes_comparison(i32 %x) {
; CHECK-LABEL: define void @range_becomes_comparison(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[TMP0:%.*]] = add i32 [[X]], -3
; CHECK-NEXT:    [[SWITCH:%.*]] = icmp ult i32 [[TMP0]], 3
; CHECK-NEXT:    br i1 [[SWITCH]], label %[[HIT:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[HIT]]:
; CHECK-NEXT:    call void @see(i32 [[X]])
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  switch i32 %x, label %end [ i32 3, label %hit
                              i32 4, label %hit
                              i32 5, label %hit ]
hit:
  call void @see(i32 %x)
  br label %end
end:
  ret void
}

define void @impossible_case_goes(i32 %x) {
; CHECK-LABEL: define void @impossible_case_goes(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[EVEN:%.*]] = and i32 [[X]], -2
; CHECK-NEXT:    [[COND:%.*]] = icmp eq i32 [[EVEN]], 4
; CHECK-NEXT:    br i1 [[COND]], label %[[FOUR:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[FOUR]]:
; CHECK-NEXT:    call void @see(i32 4)
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
;
entry:
  %even = and i32 %x, -2
  switch i32 %even, label %end [ i32 3, label %odd
                                 i32 4, label %four ]
odd:
  call void @see(i32 3)
  br label %end
four:
  call void @see(i32 4)
  br label %end
end:
  ret void
}

define i32 @two_results_become_selects(i32 %x) {
; CHECK-LABEL: define i32 @two_results_become_selects(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[SWITCH_SELECTCMP:%.*]] = icmp eq i32 [[X]], 20
; CHECK-NEXT:    [[SWITCH_SELECT:%.*]] = select i1 [[SWITCH_SELECTCMP]], i32 2, i32 4
; CHECK-NEXT:    [[SWITCH_SELECTCMP1:%.*]] = icmp eq i32 [[X]], 10
; CHECK-NEXT:    [[SWITCH_SELECT2:%.*]] = select i1 [[SWITCH_SELECTCMP1]], i32 1, i32 [[SWITCH_SELECT]]
; CHECK-NEXT:    ret i32 [[SWITCH_SELECT2]]
; CHECK-NEXT:  }
;
entry:
  switch i32 %x, label %end [ i32 10, label %ten
                              i32 20, label %twenty ]
ten:
  br label %end
twenty:
  br label %end
end:
  %r = phi i32 [ 1, %ten ], [ 2, %twenty ], [ 4, %entry ]
  ret i32 %r
}

define i32 @table(i32 %x) {
; CHECK-LABEL: define i32 @table(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[TMP0:%.*]] = icmp ult i32 [[X]], 4
; CHECK-NEXT:    br i1 [[TMP0]], label %[[SWITCH_LOOKUP:.*]], label %[[END:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[SWITCH_LOOKUP]]:
; CHECK-NEXT:    [[TMP1:%.*]] = zext i32 [[X]] to i64
; CHECK-NEXT:    [[SWITCH_GEP:%.*]] = getelementptr inbounds [4 x i32], ptr @switch.table.table, i64 0, i64 [[TMP1]]
; CHECK-NEXT:    [[SWITCH_LOAD:%.*]] = load i32, ptr [[SWITCH_GEP]], align 4
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    [[R:%.*]] = phi i32 [ [[SWITCH_LOAD]], %[[SWITCH_LOOKUP]] ], [ 0, %[[ENTRY]] ]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
entry:
  switch i32 %x, label %end [ i32 0, label %a
                              i32 1, label %b
                              i32 2, label %c
                              i32 3, label %d ]
a:
  br label %end
b:
  br label %end
c:
  br label %end
d:
  br label %end
end:
  %r = phi i32 [ 70, %a ], [ -3, %b ], [ 900, %c ], [ 12, %d ], [ 0, %entry ]
  ret i32 %r
}

define i32 @tables_forbidden(i32 %x) "no-jump-tables"="true" {
; CHECK-LABEL: define i32 @tables_forbidden(
; CHECK-SAME: i32 [[X:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    switch i32 [[X]], label %[[END:.*]] [
; CHECK-NEXT:      i32 0, label %[[A:.*]]
; CHECK-NEXT:      i32 1, label %[[B:.*]]
; CHECK-NEXT:      i32 2, label %[[C:.*]]
; CHECK-NEXT:      i32 3, label %[[D:.*]]
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  [[A]]:
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[B]]:
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[C]]:
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[D]]:
; CHECK-NEXT:    br label %[[END]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[END]]:
; CHECK-NEXT:    [[R:%.*]] = phi i32 [ 70, %[[A]] ], [ -3, %[[B]] ], [ 900, %[[C]] ], [ 12, %[[D]] ], [ 0, %[[ENTRY]] ]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
;
entry:
  switch i32 %x, label %end [ i32 0, label %a
                              i32 1, label %b
                              i32 2, label %c
                              i32 3, label %d ]
a:
  br label %end
b:
  br label %end
c:
  br label %end
d:
  br label %end
end:
  %r = phi i32 [ 70, %a ], [ -3, %b ], [ 900, %c ], [ 12, %d ], [ 0, %entry ]
  ret i32 %r
}
