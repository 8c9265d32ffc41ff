; RUN: ir-opt -passes=aa-eval -disable-output %s 2>&1 | FileCheck %s

declare void @unknown(ptr)

; CHECK-LABEL: Function: offsets:
; CHECK-NEXT: NoAlias: {{.*}}%p, {{.*}}%next
; CHECK-NEXT: PartialAlias: {{.*}}%p, {{.*}}%middle
define void @offsets(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 4
  %middle = getelementptr i8, ptr %p, i64 2
  store i32 0, ptr %p
  store i32 0, ptr %next
  store i32 0, ptr %middle
  ret void
}

; A stride of 12 keeps fields apart only if the address cannot wrap.
; CHECK-LABEL: Function: strides:
; CHECK-NEXT: NoAlias: {{.*}}%a, {{.*}}%b
; CHECK-NEXT: MayAlias: {{.*}}%a, {{.*}}%wraps
define void @strides(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds [3 x i32], ptr %p, i64 %i, i64 0
  %b = getelementptr inbounds [3 x i32], ptr %p, i64 %j, i64 1
  %wraps = getelementptr [3 x i32], ptr %p, i64 %j, i64 1
  store i32 0, ptr %a
  store i32 0, ptr %b
  store i32 0, ptr %wraps
  ret void
}

; CHECK-LABEL: Function: integers:
; CHECK-NEXT: NoAlias:
define void @integers(i64 %x) {
  %y = add i64 %x, 8
  %a = inttoptr i64 %x to ptr addrspace(1)
  %b = inttoptr i64 %y to ptr addrspace(1)
  store i64 0, ptr addrspace(1) %a
  store i64 0, ptr addrspace(1) %b
  ret void
}

; CHECK-LABEL: Function: captures:
; CHECK-NEXT: none: {{.*}}@unknown(ptr null)
; CHECK-NEXT: readwrite: {{.*}}@unknown(ptr %slot)
; CHECK-NEXT: readwrite: {{.*}}@unknown(ptr null)
define void @captures() {
  %slot = alloca i32
  store i32 0, ptr %slot
  call void @unknown(ptr null)
  call void @unknown(ptr %slot)
  call void @unknown(ptr null)
  ret void
}

; CHECK-LABEL: Function: types:
; CHECK-NEXT: NoAlias: {{.*}}%int, {{.*}}%float
; CHECK-NEXT: MayAlias: {{.*}}%int, {{.*}}%char
define void @types(ptr %int, ptr %float, ptr %char) {
  store i32 0, ptr %int, !tbaa !{!2, !2, i64 0}
  store float 0.0, ptr %float, !tbaa !{!3, !3, i64 0}
  store i8 0, ptr %char, !tbaa !{!1, !1, i64 0}
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
