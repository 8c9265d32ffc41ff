package wasmir_test

import (
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/lit/littest"
	"github.com/ir-opt/iropt/wasm"
	"github.com/ir-opt/iropt/wasm/wasmir"
)

func TestLit(t *testing.T) { littest.Run(t, "testdata", litcmd.Commands()) }

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func encode(t testing.TB, m *wasm.Module) []byte {
	t.Helper()
	return must(m.Encode(wasm.EncodeOptions{Compact: true}))(t)
}

func lower(t testing.TB, m *ir.Module, options wasmir.LowerOptions) []byte {
	t.Helper()
	lowered, _, err := wasmir.Lower(m, options)
	return encode(t, must(lowered, err)(t))
}

func newRuntime(t *testing.T) wazero.Runtime {
	features := api.CoreFeaturesV2 | experimental.CoreFeaturesThreads | experimental.CoreFeaturesTailCall
	config := wazero.NewRuntimeConfigInterpreter().WithCoreFeatures(features)
	runtime := wazero.NewRuntimeWithConfig(t.Context(), config)
	t.Cleanup(func() { runtime.Close(t.Context()) })
	return runtime
}
