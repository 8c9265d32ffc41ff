; RUN: ir-opt -passes=dce -validate-each=test -disable-output %s 2>&1 | FileCheck %s
; CHECK: validation: 0 proved, 1 only tested, 0 skipped

define i8 @changed(i8 %x) {
  %unused = add i8 %x, 1
  ret i8 %x
}

define i8 @unchanged(i8 %x) {
  ret i8 %x
}
