; RUN: ir-opt -S -verify-each -passes=function-attrs %s | FileCheck %s

declare void @put(ptr readnone, ptr)
declare void @look(ptr readonly captures(none))

; A pointer that is not captured may still be copied for a while, and written through the copy.
; CHECK: @writes_through_copy(ptr captures(none) %p)
define void @writes_through_copy(ptr captures(none) %p) {
  %slot = alloca ptr
  call void @put(ptr %p, ptr %slot)
  %copy = load ptr, ptr %slot
  store i32 1, ptr %copy
  ret void
}

; CHECK: @makes_no_copy(ptr readonly captures(none) %p)
define void @makes_no_copy(ptr captures(none) %p) {
  call void @look(ptr %p)
  ret void
}

; CHECK: @counts_down_to_null(ptr readnone captures(address) %p)
define i32 @counts_down_to_null(ptr %p) {
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %done, label %more
more:
  %before = getelementptr i8, ptr %p, i64 -1
  %n = call i32 @counts_down_to_null(ptr %before)
  %sum = add i32 %n, 1
  ret i32 %sum
done:
  ret i32 0
}

; CHECK: @tests_one_pointer(ptr readnone captures(address_is_null) %p)
define void @tests_one_pointer(ptr %p) {
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %done, label %more
more:
  call void @tests_one_pointer(ptr %p)
  br label %done
done:
  ret void
}
