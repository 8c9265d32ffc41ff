; RUN: ir-opt -S -verify-each -passes=inline -inline-threshold=20 %s | FileCheck %s
; RUN: ir-opt -disable-output -passes=inline -inline-threshold=20 -pass-remarks=inline -pass-remarks-missed=inline %s 2>&1 | FileCheck --check-prefix=REMARK %s

; REMARK-DAG: 'costly_unless_zero' inlined into 'constant_argument' with (cost=
; REMARK-DAG: 'costly_unless_zero' not inlined into 'unknown_argument' because it is too costly

declare void @work(i32)

define i32 @costly_unless_zero(i32 %x) {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %done, label %slow
slow:
  call void @work(i32 1)
  call void @work(i32 2)
  call void @work(i32 3)
  br label %done
done:
  %r = phi i32 [ 7, %0 ], [ %x, %slow ]
  ret i32 %r
}

; CHECK-LABEL: @constant_argument(
; CHECK-NOT:     call
; CHECK:         ret i32
define i32 @constant_argument() {
  %r = call i32 @costly_unless_zero(i32 0)
  ret i32 %r
}

; CHECK-LABEL: @unknown_argument(
; CHECK-NEXT:    call i32 @costly_unless_zero(i32 %x)
define i32 @unknown_argument(i32 %x) {
  %r = call i32 @costly_unless_zero(i32 %x)
  ret i32 %r
}

; CHECK-NOT:   define {{.*}}@called_once(
define internal void @called_once() {
  call void @work(i32 1)
  call void @work(i32 2)
  call void @work(i32 3)
  ret void
}

; CHECK-LABEL: @only_caller(
; CHECK-NEXT:    call void @work(i32 1)
define void @only_caller() {
  call void @called_once()
  ret void
}

define void @apply(ptr %f) {
  call void %f()
  ret void
}

define void @small() {
  call void @work(i32 9)
  ret void
}

; CHECK-LABEL: @call_becomes_direct(
; CHECK-NEXT:    call void @work(i32 9)
define void @call_becomes_direct() {
  call void @apply(ptr @small)
  ret void
}
