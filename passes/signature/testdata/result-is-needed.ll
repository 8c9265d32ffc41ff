; A result without uses stays if the runtime takes it, or if deoptimizing supplies it.
; RUN: ir-opt -S -verify-each -passes=deadargelim %s | FileCheck %s

declare ptr @objc_retainAutoreleasedReturnValue(ptr)

; CHECK: define internal ptr @retained(ptr %p)
define internal ptr @retained(ptr %p, i32 %dead) {
  ret ptr %p
}

; CHECK: define internal i32 @deoptimizes()
define internal i32 @deoptimizes() {
  %r = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %r
}

; CHECK: define internal void @plain()
define internal float @plain() {
  ret float 1.0
}

; CHECK: {{^}}  call void @plain(){{$}}
define void @caller(ptr %p) {
  call ptr @retained(ptr %p, i32 0) [ "clang.arc.attachedcall"(ptr @objc_retainAutoreleasedReturnValue) ]
  call i32 @deoptimizes()
  call fast float @plain(), !fpmath !{float 2.5}
  ret void
}
