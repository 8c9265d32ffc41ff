package compat

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/lit"
	"github.com/ir-opt/iropt/wasm"
)

// forReleases runs a subtest on the samples that each release wrote. Those are never written again.
func forReleases(t *testing.T, test func(t *testing.T, dir string)) {
	dirs, _ := filepath.Glob("testdata/v*")
	if dirs == nil {
		t.Fatal("there are no samples")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

func contents(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return data
}

// open reads a sample, of which nothing may be dropped or invalid.
func open(t *testing.T, dir, name string) *ir.Module {
	t.Helper()
	m, err := iropt.Read(name, contents(t, dir, name), iropt.ReadOptions{Warn: func(warning *ir.Error) { t.Error(warning) }})
	must(t, err)
	must(t, verify.Module(m, verify.Options{}))
	return m
}

func TestStoredIR(t *testing.T) {
	// The first line names the file that was read.
	lines := func(text string) []string { return strings.Split(text, "\n")[1:] }
	forReleases(t, func(t *testing.T, dir string) {
		for _, name := range []string{"sample.ll", "sample.bc"} {
			t.Run(name, func(t *testing.T) {
				checkEqual(t, lines(string(contents(t, dir, "sample.ll"))), lines(text.String(open(t, dir, name))))
			})
		}
	})
}

func TestStoredWebAssembly(t *testing.T) {
	forReleases(t, func(t *testing.T, dir string) {
		stored := contents(t, dir, "sample.wasm")
		decoded, err := wasm.Decode(stored, wasm.Options{})
		must(t, err)
		encoded, err := decoded.Encode(wasm.EncodeOptions{})
		must(t, err)
		checkEqual(t, stored, encoded)

		m := open(t, dir, "sample.wasm")
		must(t, iropt.Optimize(t.Context(), m, "default<O2>"))
		var optimized bytes.Buffer
		must(t, iropt.Write(&optimized, m, iropt.WriteOptions{Format: iropt.WebAssembly, AlwaysLower: true}))
		checkEqual(t, []uint64{42}, answer(t, optimized.Bytes()))
	})
}

// answer returns the results of a module's export of that name.
func answer(t *testing.T, module []byte) []uint64 {
	engine := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer engine.Close(t.Context())
	instance, err := engine.Instantiate(t.Context(), module)
	must(t, err)
	results, err := instance.ExportedFunction("answer").Call(t.Context())
	must(t, err)
	return results
}

// The sample's one test passes only if the settings take effect, and a second is to be passed over.
func TestStoredLitConfig(t *testing.T) {
	forReleases(t, func(t *testing.T, dir string) {
		tests, err := lit.Find(dir, "lit")
		must(t, err)
		if len(tests) != 1 {
			t.Fatalf("found %v, want one test", tests)
		}
		runner := lit.Runner{Commands: litcmd.Commands()}
		if result := runner.Run(t.Context(), tests[0]); result.Status != lit.Pass {
			t.Errorf("%s: %s\n%s", result.Status, result.Reason, result.Log)
		}
	})
}
