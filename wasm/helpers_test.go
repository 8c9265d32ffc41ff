package wasm_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/wasm"
)

// wabt runs one of WABT's converters, with atomics and tail calls on.
func wabt(t *testing.T, tool string, input []byte, flags ...string) []byte {
	t.Helper()
	in, out := filepath.Join(t.TempDir(), "in"), filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(in, input, 0o666); err != nil {
		t.Fatal(err)
	}
	args := append([]string{in, "-o", out, "--enable-threads", "--enable-tail-call"}, flags...)
	if messages, err := exec.Command(testtool.Program(t, tool), args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, messages)
	}
	output, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// parse decodes a module that is given as text, with its names.
func parse(t *testing.T, text string) *wasm.Module {
	t.Helper()
	return decode(t, wabt(t, "wat2wasm", []byte(text), "--debug-names"))
}

func decode(t testing.TB, data []byte) *wasm.Module {
	t.Helper()
	m, err := wasm.Decode(data, wasm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func encode(t testing.TB, m *wasm.Module, compact bool) []byte {
	t.Helper()
	data, err := m.Encode(wasm.EncodeOptions{Compact: compact})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func newRuntime(t *testing.T) wazero.Runtime {
	features := api.CoreFeaturesV2 | experimental.CoreFeaturesThreads | experimental.CoreFeaturesTailCall
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter().WithCoreFeatures(features))
	t.Cleanup(func() { runtime.Close(t.Context()) })
	return runtime
}

func instantiate(t *testing.T, data []byte) api.Module {
	t.Helper()
	instance, err := newRuntime(t).Instantiate(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return instance
}

// run calls the export "main" of a new instance.
func run(t *testing.T, data []byte, args ...uint64) uint64 {
	t.Helper()
	results, err := instantiate(t, data).ExportedFunction("main").Call(t.Context(), args...)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func addFunc(m *wasm.Module, name string, params, results []wasm.ValType, code ...wasm.Instr) wasm.FuncID {
	id := m.Funcs.Add(wasm.Func{Name: name, Type: m.InternType(params, results)})
	m.Build(id, func(b *wasm.Builder) { b.Emit(code...) })
	return id
}

func i32() []wasm.ValType { return []wasm.ValType{wasm.I32} }

// module puts sections, each an ID followed by its short content, after a header.
func module(sections ...string) []byte {
	data := []byte("\x00asm\x01\x00\x00\x00")
	for _, section := range sections {
		data = append(append(data, section[0], byte(len(section)-1)), section[1:]...)
	}
	return data
}

// withBody returns a module of one function without parameters or results, whose body starts at offset 0x16.
func withBody(body string) []byte {
	return module("\x01\x01\x60\x00\x00", "\x03\x01\x00", "\x0a\x01"+string([]byte{byte(len(body))})+body)
}
