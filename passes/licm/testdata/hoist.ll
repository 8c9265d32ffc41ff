; RUN: ir-opt -S -verify-each -passes=licm %s | FileCheck %s
; RUN: ir-opt -S -passes='licm<no-allowspeculation>' %s | FileCheck %s --check-prefix=CAREFUL
; RUN: ir-opt -disable-output -passes=licm -pass-remarks=licm -pass-remarks-missed=licm %s 2>&1 | FileCheck %s --check-prefix=REMARK

; REMARK: hoisting load
; REMARK: because the loop may invalidate its value
; REMARK: because load is conditionally executed
; REMARK: sinking mul

declare void @use(i32) memory(inaccessiblemem: write) nounwind willreturn
declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn
declare i32 @lane(i32) convergent memory(none) nounwind willreturn

; CHECK-LABEL: @certain(
; CHECK:        load i32, ptr %p, align 4, !noundef
; CHECK-NEXT:   udiv
; CHECK:      loop:
; CHECK:        load i32, ptr %q
; CHECK:        call i32 @lane
define void @certain(ptr noalias %p, ptr %q, ptr %r, i32 %d) {
entry:
  br label %loop
loop:
  %a = load i32, ptr %p, !noundef !{}
  %b = udiv i32 %a, %d
  %c = load i32, ptr %q
  store i32 %c, ptr %r
  %e = call i32 @lane(i32 %b)
  call void @use(i32 %e)
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @conditional(
; CHECK:        load i32, ptr %safe, align 4{{$}}
; CHECK:      body:
; CHECK-NEXT:   load i32, ptr %unsafe
; CAREFUL-LABEL: @conditional(
; CAREFUL:      body:
; CAREFUL-NEXT:   load i32, ptr %safe
define void @conditional(ptr dereferenceable(4) align 4 %safe, ptr %unsafe) nofree nosync {
entry:
  br label %loop
loop:
  %go = call i1 @more()
  br i1 %go, label %body, label %exit
body:
  %a = load i32, ptr %safe, !noundef !{}
  %b = load i32, ptr %unsafe
  call void @use(i32 %a)
  call void @use(i32 %b)
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @after_endless_loop(
; CHECK:      latch:
; CHECK-NEXT:   udiv
define void @after_endless_loop(i1 %spin, i32 %d) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %spin, label %inner, label %latch
latch:
  %q = udiv i32 1, %d
  call void @use(i32 %q)
  br label %outer
}

; CHECK-LABEL: @row_address(
; CHECK:        %invariant.gep = getelementptr i8, ptr %p, i64 %column
; CHECK:      loop:
; CHECK:        getelementptr [64 x i8], ptr %invariant.gep, i64 %i
; CHECK:      exit:
; CHECK:        mul i64
define i64 @row_address(ptr %p, i64 %column) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = getelementptr inbounds [64 x i8], ptr %p, i64 %i
  %at = getelementptr inbounds i8, ptr %row, i64 %column
  store i8 0, ptr %at
  %last = mul i64 %i, %i
  %next = add i64 %i, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret i64 %last
}
