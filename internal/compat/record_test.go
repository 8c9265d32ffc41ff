package compat

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "add what is new to the records")

// checkRecord compares facts, one to a line, with those that are promised in a file. Since -update
// never takes a line away, a break cannot be recorded by accident.
func checkRecord(t *testing.T, name string, facts []string) {
	t.Helper()
	path := filepath.Join("testdata", "record", name)
	data, err := os.ReadFile(path)
	must(t, err)
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	if broken := without(promised, facts); broken != nil {
		t.Errorf("%s promises what no longer holds:\n%s", path, strings.Join(broken, "\n"))
	}
	switch added := without(facts, promised); {
	case added == nil:
	case *update:
		all := slices.Sorted(slices.Values(append(promised, added...)))
		must(t, os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666))
	default:
		t.Errorf("%s lacks these; to promise them, run 'go test ./internal/compat -update':\n%s", path, strings.Join(added, "\n"))
	}
}

// without returns the lines that are not among others, sorted and each once.
func without(lines, others []string) (rest []string) {
	others = slices.Sorted(slices.Values(others))
	for _, line := range slices.Compact(slices.Sorted(slices.Values(lines))) {
		if _, found := slices.BinarySearch(others, line); !found {
			rest = append(rest, line)
		}
	}
	return rest
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checkEqual[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
