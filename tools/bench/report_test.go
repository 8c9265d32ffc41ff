//go:build linux

package main

import (
	"strings"
	"testing"
)

func TestSummaryIsOfRatios(t *testing.T) {
	mean := geometricMean("O2", []comparison{
		{"a", [2]figures{{1, 2, 50, 90, 0}, {2, 2, 100, 100, 0}}},
		{"b", [2]figures{{1, 2, 50, 90, 3}, {8, 8, 100, 100, 2}}},
	})
	if got, want := ratiosTable([]comparison{mean}), "| O2 | 4.0 | 2.0 | 0.50 | 0.90 | 1.50 |\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%swant it to end in:\n%s", got, want)
	}
}

func TestOnlyInstructionsCount(t *testing.T) {
	for line, want := range map[string]bool{
		"  %x = add i8 1, 2": true, "  ret void": true,
		"entry:": false, "    i8 1, label %a": false, "  ]": false, "    #dbg_value(i8 0)": false, "": false,
	} {
		if got := isInstruction([]byte(line)); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}
