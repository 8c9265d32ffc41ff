; RUN: ir-opt -S -passes=globaldce %s | FileCheck --implicit-check-not=dead %s

; CHECK: @table =
@table = constant [1 x ptr] [ptr @reached]
@dead_table = internal constant [1 x ptr] [ptr @dead_cycle]

declare void @dead_declaration()

; CHECK: define internal void @reached
define internal void @reached() {
  ret void
}

define linkonce_odr ptr @dead_cycle() {
  call void @dead_declaration()
  ret ptr @dead_table
}

; CHECK: = !{null}
!named = !{!0}
!0 = !{ptr @dead_cycle}
