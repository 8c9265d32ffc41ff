; RUN: ir-opt -S -passes=constmerge %s | FileCheck --implicit-check-not=@copy %s

; CHECK: @first = private unnamed_addr constant i32 7, align 16
@first = private unnamed_addr constant i32 7, align 4
@copy = private unnamed_addr constant i32 7, align 16
@compared = internal constant i32 7
@variable = internal unnamed_addr global i32 7
@placed = internal unnamed_addr constant i32 7, section "s"

; CHECK: [ptr @first, ptr @first, ptr @compared, ptr @variable, ptr @placed]
@all = global [5 x ptr] [ptr @first, ptr @copy, ptr @compared, ptr @variable, ptr @placed]
