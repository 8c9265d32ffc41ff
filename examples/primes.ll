; Counts the primes below 1000 and prints "168 primes". It is written as a front end would write
; it, with each variable in a stack slot, which leaves the optimizer plenty to do.

@format = private unnamed_addr constant [11 x i8] c"%d primes\0A\00"

declare i32 @printf(ptr, ...)

define internal i1 @divides(i32 %d, i32 %n) {
entry:
  %rest = srem i32 %n, %d
  %exact = icmp eq i32 %rest, 0
  ret i1 %exact
}

define internal i1 @is_prime(i32 %n) {
entry:
  %d = alloca i32
  %result = alloca i1
  store i32 2, ptr %d
  store i1 true, ptr %result
  br label %test

test:
  %d.0 = load i32, ptr %d
  %square = mul nsw i32 %d.0, %d.0
  %more = icmp sle i32 %square, %n
  br i1 %more, label %body, label %done

body:
  %d.1 = load i32, ptr %d
  %found = call i1 @divides(i32 %d.1, i32 %n)
  br i1 %found, label %composite, label %step

composite:
  store i1 false, ptr %result
  br label %done

step:
  %d.2 = load i32, ptr %d
  %next = add nsw i32 %d.2, 1
  store i32 %next, ptr %d
  br label %test

done:
  %answer = load i1, ptr %result
  ret i1 %answer
}

define i32 @main() {
entry:
  %n = alloca i32
  %count = alloca i32
  store i32 2, ptr %n
  store i32 0, ptr %count
  br label %test

test:
  %n.0 = load i32, ptr %n
  %more = icmp slt i32 %n.0, 1000
  br i1 %more, label %body, label %done

body:
  %n.1 = load i32, ptr %n
  %prime = call i1 @is_prime(i32 %n.1)
  %one = zext i1 %prime to i32
  %unused = mul i32 %n.1, %one
  %count.0 = load i32, ptr %count
  %sum = add nsw i32 %count.0, %one
  store i32 %sum, ptr %count
  %next = add nsw i32 %n.1, 1
  store i32 %next, ptr %n
  br label %test

done:
  %total = load i32, ptr %count
  %written = call i32 (ptr, ...) @printf(ptr @format, i32 %total)
  ret i32 0
}
