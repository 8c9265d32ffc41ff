package filecheckcmd_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFailureReport(t *testing.T) {
	c := trial{
		flags:  "-v -dump-input-context=1",
		checks: "; CHECK: [[X:%.]] = load\n; CHECK:   mul i32 [[X]], 2\n",
		input:  "one\ntwo\n  %a  = load\n  %b = mul i32 %a, 3\nfive\nsix\n",
	}
	const want = `checks:2:12: error: CHECK: no match in the input
; CHECK:   mul i32 [[X]], 2
           ^
note: with X = "%a"
<stdin>:3:13: note: the search began here
  %a  = load
            ^
<stdin>:4:3: note: the nearest miss is here
  %b = mul i32 %a, 3
  ^

Input <stdin>, annotated (see -dump-input=help):
    ...
     2: two
     3:   %a  = load
CHECK:1   ^~~~~~~~~~
CHECK:2             X error: no match in the input, with X = "%a"
     4:   %b = mul i32 %a, 3
CHECK:2   ? nearest miss
     5: five
    ...
`
	_, got := c.run(t, t.TempDir())
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMessages(t *testing.T) {
	for want, c := range map[string]trial{
		"<stdin>:2:1: note: the line after it is this one":   {"", "CHECK: a\nCHECK-NEXT: c", "a\nb\nc", 1},
		"CHECK-COUNT-3: found only 2 of 3 matches":           {"", "CHECK-COUNT-3: a", "a a", 1},
		"checks:4:8: error: CHECK: no match":                 {"", "CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g\nCHECK: y", "f g", 1},
		"implicit NOT: the input has a forbidden match":      {"-implicit-check-not=b", "CHECK: a", "a b", 1},
		"checks:1:10: error: invalid regular expression":     {"", "CHECK: {{(a}}", "a", 2},
		"remark: CHECK-NOT: absent, as required":             {"-vv -dump-input=never", "CHECK-NOT: x", "a", 0},
		"2: b":                                               {"-dump-input=always -dump-input=never", "CHECK: a", "a\nb", 0},
		"warning: 'CHECK-NXET:' is not a directive":          {"", "CHECK: a\nCHECK-NXET: x", "a", 0},
		"error: 'CHECK-NXET:' is not a directive":            {"-typos=error", "CHECK: a\nCHECK-NXET: x", "a", 2},
		"unknown flag '-check-prefx'; did you mean '-check-": {"-check-prefx=A", "A: a", "a", 1},
		"missing: no such file":                              {"-input-file missing", "CHECK: a", "", 2},
	} {
		if status, output := c.run(t, t.TempDir()); status != c.status || !strings.Contains(output, want) {
			t.Errorf("%#v: status %d, and no %q in:\n%s", c, status, want, output)
		}
	}
}

func TestEncodings(t *testing.T) {
	utf16 := func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }
	for _, c := range []trial{
		{checks: utf16("CHECK: {{^}}a\r\n"), input: "\xef\xbb\xbfa"},
		{checks: "\xef\xbb\xbfCHECK: {{^ab$}}", input: utf16("ab\r\n")},
	} {
		if status, output := c.run(t, t.TempDir()); status != 0 {
			t.Errorf("%#v: status %d\n%s", c, status, output)
		}
	}
}
