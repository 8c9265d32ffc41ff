; RUN: ir-opt -S -passes=internalize -internalize-public-api-list='main,api_*' %s | FileCheck %s
; RUN: ir-opt -S -passes=elim-avail-extern %s | FileCheck --check-prefix=DROP %s

$group = comdat any

; CHECK: @pinned = global
; CHECK: @hidden = internal global
; CHECK: @member = linkonce_odr global
; DROP: @table = external constant i32{{$}}
@pinned = global i32 0
@hidden = hidden global i32 0
@member = linkonce_odr global i32 0, comdat($group)
@table = available_externally constant i32 1
@llvm.used = appending global [1 x ptr] [ptr @pinned], section "llvm.metadata"

; CHECK: define void @main
; CHECK: define linkonce_odr void @api_one
; CHECK: define internal void @helper
; CHECK: define available_externally void @elsewhere
; DROP: define void @helper
; DROP: declare void @elsewhere
define void @main() { ret void }
define linkonce_odr void @api_one() comdat($group) { ret void }
define void @helper() { ret void }
define available_externally void @elsewhere() { ret void }
