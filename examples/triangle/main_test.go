package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/ir/interp"
)

func TestThePrintedFunctionSums(t *testing.T) {
	out, err := os.Create(filepath.Join(t.TempDir(), "triangle.ll"))
	check(err)
	defer out.Close()
	stdout := os.Stdout
	os.Stdout = out
	main()
	os.Stdout = stdout

	m, err := iropt.ReadFile(out.Name())
	check(err)
	result := interp.New(m, interp.Options{}).Run(t.Context(), m.Function("triangle"), interp.Int(m.Int(64), 100))
	if result.Outcome != interp.Returned || result.Value.Bits().Uint64() != 5050 {
		t.Errorf("triangle(100) gives %s", result)
	}
}

// TestTutorialQuotesTheExamples keeps the tutorial's Go code among that which is compiled and tested.
func TestTutorialQuotesTheExamples(t *testing.T) {
	words := func(path string) string {
		data, err := os.ReadFile(path)
		check(err)
		return strings.Join(strings.Fields(string(data)), " ")
	}
	paths, _ := filepath.Glob("../*/*.go")
	var sources string
	for _, path := range paths {
		sources += words(path)
	}
	quotes := strings.Split(words("../../docs/tutorial.md"), "```go ")[1:]
	if len(quotes) == 0 {
		t.Fatal("the tutorial has no Go code")
	}
	for _, quote := range quotes {
		quote, _, _ = strings.Cut(quote, "```")
		for piece := range strings.SplitSeq(quote, "…") {
			if !strings.Contains(sources, strings.TrimSpace(piece)) {
				t.Errorf("no example has: %s", piece)
			}
		}
	}
}
