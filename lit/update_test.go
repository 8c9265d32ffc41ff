package lit_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/lit"
)

// wantUpdate checks that updating gives want, and that updating again changes nothing.
func wantUpdate(t *testing.T, text, want string) {
	t.Helper()
	test := oneTest(t, text, "{}")
	for _, changes := range []bool{text != want, false} {
		r := newRunner(t).Update(t.Context(), test)
		got, _ := os.ReadFile(test.Path)
		if diff := cmp.Diff(want, string(got)); diff != "" || r.Status != lit.Pass || r.Updated != changes {
			t.Fatalf("%s, updated %v: %s\n%s\n(-want +got):\n%s", r.Status, r.Updated, r.Reason, r.Log, diff)
		}
	}
}

func TestUpdate(t *testing.T) {
	const before = `; RUN: fake-opt %s mul shl | FileCheck %s
; CHECK: %T = type
%T = type { i8 }

; Doubles.
; CHECK-LABEL: @f(
; CHECK: stale
define i32 @f(ptr byval(%T) %p, i32 %0) #0 {
; CHECK-NEXT: stale
; OTHER: kept
entry:
  %a.b = mul i32 %0, 1, !range !7
  br label %run

run:    ; preds = %entry
  %A_b = phi i32 [ %a.b, %entry ]
  store [1 x [1 x i8]] [[1 x i8] c"%p;"], ptr %p
  ret i32 %A_b
}`
	const after = `; RUN: fake-opt %s mul shl | FileCheck %s
; CHECK: %T = type
%T = type { i8 }

; Doubles.
define i32 @f(ptr byval(%T) %p, i32 %0) #0 {
; CHECK-LABEL: define i32 @f(
; CHECK-SAME: ptr byval(%T) [[P:%.*]], i32 [[TMP0:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[A_B:%.*]] = shl i32 [[TMP0]], 1, !range ![[META7:[0-9]+]]
; CHECK-NEXT:    br label %[[RUN_:.*]]
; CHECK-EMPTY:
; CHECK-NEXT:  [[RUN_]]:
; CHECK-NEXT:    [[A_B_2:%.*]] = phi i32 [ [[A_B]], %[[ENTRY]] ]
; CHECK-NEXT:    store [1 x [1 x i8]] {{\[}}[1 x i8] c"%p;"], ptr [[P]]
; CHECK-NEXT:    ret i32 [[A_B_2]]
; CHECK-NEXT:  }
;
; OTHER: kept
entry:
  %a.b = mul i32 %0, 1, !range !7
  br label %run

run:    ; preds = %entry
  %A_b = phi i32 [ %a.b, %entry ]
  store [1 x [1 x i8]] [[1 x i8] c"%p;"], ptr %p
  ret i32 %A_b
}`
	wantUpdate(t, before, after)
	windows := func(s string) string { return "\xef\xbb\xbf" + strings.ReplaceAll(s, "\n", "\r\n") }
	wantUpdate(t, windows(before), windows(after))
}

func TestUpdateSharesPrefixes(t *testing.T) {
	const runs = `; RUN: fake-opt %s 1 2 | FileCheck %s --check-prefixes=ALL,TWO
; RUN: fake-opt %s | FileCheck -check-prefix ALL -check-prefix ONE %s
; RUN: echo ran | FileCheck %s -check-prefix=OUT
`
	wantUpdate(t, runs+`define void @same() {
; OUT: ran
  ret void
}
define i8 @differs() {
  ret i8 1
}
`, runs+`define void @same() {
; ALL-LABEL: define void @same(
; ALL-SAME: ) {
; ALL-NEXT:    ret void
; ALL-NEXT:  }
;
; OUT: ran
  ret void
}
define i8 @differs() {
; TWO-LABEL: define i8 @differs(
; TWO-SAME: ) {
; TWO-NEXT:    ret i8 2
; TWO-NEXT:  }
;
; ONE-LABEL: define i8 @differs(
; ONE-SAME: ) {
; ONE-NEXT:    ret i8 1
; ONE-NEXT:  }
;
  ret i8 1
}
`)
}

func TestUpdateLeavesTheFileOnFailure(t *testing.T) {
	const check, function = "; RUN: fake-opt %s | FileCheck %s\n", "define i8 @f() {\n; CHECK: ret\n  ret i8 1\n}\n"
	for text, want := range map[string]string{
		check + "; RUN: fake-opt %s 1 2 | FileCheck %s\n" + function: "give each a prefix of its own",
		check + "; RUN: false\n" + function:                          "exited with status 1",
		check + function + "; CHECK: ret\n":                          "fails with the new CHECK lines",
		check + function + function:                                  "@f is defined twice",
	} {
		test := oneTest(t, text, "{}")
		r := newRunner(t).Update(t.Context(), test)
		if got, _ := os.ReadFile(test.Path); string(got) != text || !r.Status.Failed() || !strings.Contains(r.Reason, want) {
			t.Errorf("%s: %s; want %q, and the file is now:\n%s", r.Status, r.Reason, want, got)
		}
	}
}
