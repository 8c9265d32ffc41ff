; RUN: ir-opt -S -verify-each -passes=deadargelim %s | FileCheck %s

declare void @take(ptr)
declare void @use(i32)

; CHECK: define internal void @only_passed_on(i32 noundef %used)
; CHECK: call void @only_passed_on(i32 %used)
; CHECK-NEXT: ret void
define internal noundef i32 @only_passed_on(i32 returned %dead, i32 noundef %used) {
  call void @use(i32 %used)
  %r = call i32 @only_passed_on(i32 %dead, i32 %used)
  ret i32 %dead
}

; CHECK: define internal i32 @result_is_used(i32 %x)
define internal i32 @result_is_used(i32 %x) {
  ret i32 %x
}

; CHECK: define internal void @address_taken(i32 %x)
define internal void @address_taken(i32 %x) {
  ret void
}

; CHECK: define i32 @public(i32 %x)
; CHECK-NEXT: call void @only_passed_on(i32 2)
define i32 @public(i32 %x) {
  call i32 @only_passed_on(i32 1, i32 2)
  call void @address_taken(i32 0)
  call void @take(ptr @address_taken)
  %r = call i32 @result_is_used(i32 3)
  ret i32 %r
}
