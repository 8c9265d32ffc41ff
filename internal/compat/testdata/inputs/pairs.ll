define i8 @double(i8 noundef %x) {
  %r = add i8 %x, %x
  ret i8 %r
}
define i8 @shift(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @square(i8 noundef %x) {
  %r = mul i8 %x, %x
  ret i8 %r
}
