; RUN: ir-opt -p dot-cfg,dot-dom-only,dot-post-dom-only,dot-callgraph -disable-output %s 2>&1 | FileCheck %s --check-prefix=FILES
; FILES:      Writing '.f.dot'...
; FILES-NEXT: Writing 'dom.f.dot'...
; FILES-NEXT: Writing 'postdom.f.dot'...
; FILES-NEXT: Writing '.a%2Fb.dot'...
; FILES:      Writing 'graphs.ll.callgraph.dot'...

; RUN: FileCheck %s --check-prefix=CFG < .f.dot
; CFG:      n0 [label="%entry\l" +
; CFG-NEXT:   " br i1 %c, label %pick, label %exit\l"];
; CFG:      n0 -> n1 [label="true"];
; CFG-NEXT: n0 -> n3 [label="false"];
; CFG-NEXT: n1 -> n2 [label="default"];
; CFG-NEXT: n1 -> n1 [label="-4"];
; CFG-NEXT: n2 -> n3;
; CFG-NEXT: }

; RUN: cat dom.f.dot postdom.f.dot | FileCheck %s --check-prefix=TREES
; TREES:      n3 [label="%exit\l"];
; TREES-NEXT: n0 -> n1;
; TREES-NEXT: n1 -> n2;
; TREES-NEXT: n0 -> n3;
; TREES:      post-dominator tree of @f
; TREES:      n3 -> n0;
; TREES-NEXT: n2 -> n1;
; TREES-NEXT: n3 -> n2;

; RUN: FileCheck %s --check-prefix=CALLS --implicit-check-not=llvm < graphs.ll.callgraph.dot
; CALLS:      n0 [label="@f\l"];
; CALLS-NEXT: n1 [label="@\"a/b\"\l"];
; CALLS-NEXT: n2 [label="@outside\l", style=dashed];
; CALLS-NEXT: n1 -> n2 [label="2"];
; CALLS-NEXT: n3 [label="indirect calls\l", style=dashed];
; CALLS-NEXT: n1 -> n3;
; CALLS-NEXT: n1 -> n1;

; RUN: mkdir out && ir-opt -p dot-cfg-only -cfg-func-name=/ -cfg-dot-filename-prefix=out/x -disable-output %s 2>&1 | count 1
; RUN: test -f out/x.a%%2Fb.dot
; RUN: not ir-opt -p dot-cfg -cfg-dot-filename-prefix=missing/x -disable-output %s 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: error: cannot write 'missing/x.f.dot': no such file or directory

define void @f(i1 %c, i8 %x) {
entry:
  br i1 %c, label %pick, label %exit
pick:
  switch i8 %x, label %other [ i8 -4, label %pick ]
other:
  br label %exit
exit:
  ret void
}

define void @"a/b"(ptr %p) noinline optnone {
  call void @outside()
  call void %p()
  call void @outside()
  call void @"a/b"(ptr null)
  call void @llvm.trap()
  ret void
}

declare void @outside()
