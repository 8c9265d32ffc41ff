; RUN: ir-opt -mtriple=x86_64-unknown-linux-gnu -mcpu=haswell -mattr=avx,-sse4a -S %s | FileCheck %s
; CHECK: target datalayout = "e-m:e-
; CHECK: target triple = "x86_64-unknown-linux-gnu"
; CHECK: attributes #0 = { "target-cpu"="haswell" "target-features"="+avx,-sse4a" }
; CHECK: attributes #1 = { "target-cpu"="k8" "target-features"="+mmx,+avx,-sse4a" }
; RUN: ir-opt -data-layout=E-p:16:16 -S %s | FileCheck %s --check-prefix=LAYOUT
; LAYOUT: target datalayout = "E-p:16:16"

declare void @plain()
declare void @tuned() "target-cpu"="k8" "target-features"="+mmx"
