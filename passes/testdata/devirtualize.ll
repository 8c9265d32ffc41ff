; A virtual call becomes direct only after the constructor is inlined, and is then inlined too.
; RUN: ir-opt -O2 -S %s | FileCheck %s

@table = internal constant [1 x ptr] [ptr @area]

define internal i32 @area(ptr %this) {
  %field = getelementptr i8, ptr %this, i64 8
  %side = load i32, ptr %field
  %area = mul i32 %side, %side
  ret i32 %area
}

define internal void @construct(ptr %this, i32 %side) {
  store ptr @table, ptr %this
  %field = getelementptr i8, ptr %this, i64 8
  store i32 %side, ptr %field
  ret void
}

; CHECK-NOT:   @table
; CHECK-LABEL: @square(
; CHECK-NEXT:    [[AREA:%.*]] = mul i32 %side, %side
; CHECK-NEXT:    ret i32 [[AREA]]
define i32 @square(i32 %side) {
  %object = alloca { ptr, i32 }
  call void @construct(ptr %object, i32 %side)
  %table = load ptr, ptr %object
  %method = load ptr, ptr %table
  %area = call i32 %method(ptr %object)
  ret i32 %area
}
