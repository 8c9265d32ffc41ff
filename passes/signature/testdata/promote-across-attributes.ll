; RUN: ir-opt -S -verify-each -passes=argpromotion %s | FileCheck %s

; In the caller, this load would be undefined.
; CHECK: @reads_address_zero(ptr %p)
define internal i32 @reads_address_zero(ptr %p) null_pointer_is_valid {
  %x = load i32, ptr %p
  ret i32 %x
}

; CHECK: @has_other_registers(ptr %p)
define internal i32 @has_other_registers(ptr %p) "target-features"="-sse" {
  %x = load float, ptr %p
  %n = bitcast float %x to i32
  ret i32 %n
}

; CHECK: @writes_through_loaded(ptr %p) [[WIDER:#[0-9]+]]
; CHECK-NEXT: store i32 1, ptr %p
define internal void @writes_through_loaded(ptr %p) memory(write, argmem: read) {
  %q = load ptr, ptr %p
  store i32 1, ptr %q
  ret void
}

; CHECK: call void @writes_through_loaded(ptr %{{.*}}) [[WIDER]]
define void @caller(ptr %p) {
  call i32 @reads_address_zero(ptr null)
  call i32 @has_other_registers(ptr %p)
  call void @writes_through_loaded(ptr %p) memory(write, argmem: read)
  ret void
}

; CHECK: attributes [[WIDER]] = { memory(write, argmem: readwrite) }
