package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
)

func TestPlansParseAndReachEveryTransform(t *testing.T) {
	all := ""
	for seed := range 100 {
		p := planFor(seed)
		if _, err := pipeline.Parse(p.passes, passes.All()); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		all += p.passes
	}
	for _, name := range append(transforms(), "default<O1>", "default<O2>", "default<O3>", "default<Os>", "default<Oz>") {
		if !strings.Contains(all, name) {
			t.Errorf("no plan has %s", name)
		}
	}
}

func TestFuzzTargets(t *testing.T) {
	got := fuzzTargets("ok  \ta\t0.1s\nFuzzX\nFuzzY\nok  \tb\t0.1s\n?   \tc\t[no test files]\nFuzzZ\nok  \td\t(cached)\n")
	if want := []fuzzTarget{{"b", "FuzzX"}, {"b", "FuzzY"}, {"d", "FuzzZ"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
