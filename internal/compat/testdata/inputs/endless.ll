define i32 @main() {
  br label %again
again:
  br label %again
}
