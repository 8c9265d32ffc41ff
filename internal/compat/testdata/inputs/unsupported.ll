declare void @elsewhere()

define i32 @main() {
  call void @elsewhere()
  ret i32 0
}
