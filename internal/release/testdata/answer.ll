define internal i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %loaded = load i32, ptr %slot
  %sum = add i32 %loaded, %x
  ret i32 %sum
}

define i32 @main() {
  %answer = call i32 @twice(i32 21)
  ret i32 %answer
}
