; Folded calls give what the C library gives.
; REQUIRES: lli, system-linux
; RUN: lli %s > %t.want
; RUN: ir-opt -mtriple=x86_64-unknown-linux-gnu -passes=instcombine -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: grep -v '^target' %t.ll | lli | diff %t.want -

; CHECK: define i32 @main(
; CHECK-NOT: call {{.*}}@{{str[cnprst]|mem|stp|ffs|snprintf|printf}}
; CHECK: ret i32 0

@s0 = constant [6 x i8] c"hello\00"
@s1 = constant [5 x i8] c"help\00"
@s2 = constant [2 x i8] c"\FF\00"
@s3 = constant [3 x i8] c"lo\00"
@s4 = constant [4 x i8] c"xyz\00"
@s5 = constant [4 x i8] c"-7f\00"
@s6 = constant [3 x i8] c"%s\00"
@s7 = constant [6 x i8] c"line\0A\00"
@s8 = constant [3 x i8] c"%c\00"
@s9 = constant [4 x i8] c"%s\0A\00"
@s10 = constant [5 x i8] c"%ld\0A\00"

declare i64 @strnlen(ptr, i64)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)
declare ptr @memchr(ptr, i32, i64)
declare ptr @strstr(ptr, ptr)
declare ptr @strpbrk(ptr, ptr)
declare i64 @strspn(ptr, ptr)
declare i64 @strcspn(ptr, ptr)
declare i64 @strtol(ptr, ptr, i32)
declare i32 @ffs(i32)
declare ptr @stpcpy(ptr, ptr)
declare ptr @strcat(ptr, ptr)
declare ptr @strncpy(ptr, ptr, i64)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)

define void @number(i64 %n) {
  call i32 (ptr, ...) @printf(ptr @s10, i64 %n)
  ret void
}

define void @sign(i32 %n) {
  %sign = call i64 @llvm.scmp.i64.i32(i32 %n, i32 0)
  call void @number(i64 %sign)
  ret void
}

define void @place(ptr %p, ptr %base) {
  %address = ptrtoint ptr %p to i64
  %start = ptrtoint ptr %base to i64
  %offset = sub i64 %address, %start
  %null = icmp eq ptr %p, null
  %n = select i1 %null, i64 -1, i64 %offset
  call void @number(i64 %n)
  ret void
}

define void @text(ptr %s) {
  call i32 @puts(ptr %s)
  ret void
}

define i32 @main() {
  %buffer = alloca [32 x i8]
  %r1 = call i64 @strnlen(ptr @s0, i64 3)
  call void @number(i64 %r1)
  %r2 = call i32 @strcmp(ptr @s0, ptr @s1)
  call void @sign(i32 %r2)
  %r3 = call i32 @strncmp(ptr @s0, ptr @s1, i64 3)
  call void @sign(i32 %r3)
  %r4 = call i32 @memcmp(ptr @s2, ptr @s0, i64 2)
  call void @sign(i32 %r4)
  %r5 = call ptr @strchr(ptr @s0, i32 364)
  call void @place(ptr %r5, ptr @s0)
  %r6 = call ptr @strrchr(ptr @s0, i32 108)
  call void @place(ptr %r6, ptr @s0)
  %r7 = call ptr @strchr(ptr @s0, i32 0)
  call void @place(ptr %r7, ptr @s0)
  %r8 = call ptr @memchr(ptr @s0, i32 111, i64 4)
  call void @place(ptr %r8, ptr @s0)
  %r9 = call ptr @memchr(ptr @s0, i32 111, i64 5)
  call void @place(ptr %r9, ptr @s0)
  %r10 = call ptr @strstr(ptr @s0, ptr @s3)
  call void @place(ptr %r10, ptr @s0)
  %r11 = call ptr @strpbrk(ptr @s0, ptr @s4)
  call void @place(ptr %r11, ptr @s0)
  %r12 = call i64 @strspn(ptr @s0, ptr @s1)
  call void @number(i64 %r12)
  %r13 = call i64 @strcspn(ptr @s0, ptr @s3)
  call void @number(i64 %r13)
  %r14 = call i64 @strtol(ptr @s5, ptr null, i32 16)
  call void @number(i64 %r14)
  %r15 = call i32 @ffs(i32 0)
  call void @sign(i32 %r15)
  %r16 = call ptr @stpcpy(ptr %buffer, ptr @s0)
  call void @place(ptr %r16, ptr %buffer)
  %r17 = call ptr @strcat(ptr %buffer, ptr @s3)
  call void @text(ptr %buffer)
  %r18 = call ptr @strncpy(ptr %buffer, ptr @s4, i64 2)
  call void @text(ptr %buffer)
  %r19 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %buffer, i64 6, ptr @s6, ptr @s0)
  call void @sign(i32 %r19)
  call void @text(ptr %buffer)
  call i32 (ptr, ...) @printf(ptr @s7)
  call i32 (ptr, ...) @printf(ptr @s8, i32 65)
  call i32 (ptr, ...) @printf(ptr @s9, ptr %buffer)
  ret i32 0
}
