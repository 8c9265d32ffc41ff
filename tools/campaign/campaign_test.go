package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
)

func TestPlansParseAndReachEveryTransform(t *testing.T) {
	all := ""
	for seed := range 100 {
		for _, text := range planFor(seed).pipelines {
			if _, err := pipeline.Parse(text, passes.All()); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			all += text
		}
	}
	for _, name := range append(transforms(), "default<O1>", "default<O2>", "default<O3>", "default<Os>", "default<Oz>") {
		if !strings.Contains(all, name) {
			t.Errorf("no plan has %s", name)
		}
	}
}

func TestATestIsValidatedWithItsOwnPipelines(t *testing.T) {
	const source = `
; RUN: opt < %s -passes='loop-mssa(licm),dce' -S | FileCheck %s
; RUN: ir-opt -p sroa -S %s | opt -passes=adce
; RUN: opt -S -passes=sroa %s
; RUN: opt -S -passes=no-such-pass %s
; RUN: not ir-opt -passes=gvn %s`
	if got, want := pipelinesFor([]byte(source), 1)[2:], []string{"loop-mssa(licm),dce", "sroa"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFuzzTargetsAreFoundInAnyPackage(t *testing.T) {
	t.Chdir("../..")
	got, err := fuzzTargets(".")
	for _, want := range []fuzzTarget{{"./ir/text", "FuzzRead"}, {"./lit/filecheck", "FuzzCheck"}} {
		if !slices.Contains(got, want) {
			t.Errorf("got %v and the error %v, want %v among them", got, err, want)
		}
	}
}

func TestAlignmentThatDependsOnTheAddressIsLuck(t *testing.T) {
	const source = `
@g = global [16 x i8] zeroinitializer, align %d
define i32 @main() {
  store i32 1, ptr getelementptr (i8, ptr @g, i64 %d), align 4
  ret i32 0
}`
	for _, c := range []struct {
		align, offset int
		lucky         bool
	}{{1, 3, true}, {4, 4, false}} {
		module := filepath.Join(t.TempDir(), "main.ll")
		if err := os.WriteFile(module, fmt.Appendf(nil, source, c.align, c.offset), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := interpret(t.Context(), module, stepsBefore); err != nil {
			t.Fatal(err)
		}
		if got := isDefinedByLuck(t.Context(), module); got != c.lucky {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
