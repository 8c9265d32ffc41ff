package wasmir_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tetratelabs/wazero/api"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/wasm"
	"github.com/ir-opt/iropt/wasm/wasmir"
)

var seeds = flag.Uint64("seeds", 150, "how many random programs each test tries")

// observe returns all that the host sees of some calls: results, the kinds of trap, and the memory and
// globals after each call and during each call of the host.
func observe(t *testing.T, data []byte) (events []string) {
	note := func(m api.Module, what string) {
		memory, _ := m.Memory().Read(0, m.Memory().Size())
		what += fmt.Sprintf(", memory %d %x", len(memory), crc32.ChecksumIEEE(memory))
		for i, t := range numbers {
			what += fmt.Sprintf(", %x", bitsOf(t, m.ExportedGlobal("g"+strconv.Itoa(i)).Get()))
		}
		events = append(events, what)
	}
	runtime := newRuntime(t)
	must(runtime.NewHostModuleBuilder("host").NewFunctionBuilder().WithFunc(func(_ context.Context, m api.Module, x uint32) {
		note(m, fmt.Sprint("log ", x))
		m.Memory().WriteUint32Le(4, x+1)
	}).Export("log").Instantiate(t.Context()))(t)
	instance := must(runtime.Instantiate(t.Context(), data))(t)
	main := instance.ExportedFunction("main")
	for _, args := range [][]uint64{{0, 0}, {1, 8}, {12, 1}, {4, 0xffff_fffc}, {wasm.PageSize - 8, 3}, {16, wasm.PageSize - 16}} {
		results, err := main.Call(t.Context(), args...)
		for i := range results {
			results[i] = bitsOf(wasm.ValType(main.Definition().ResultTypes()[i]), results[i])
		}
		trap, _, _ := strings.Cut(fmt.Sprint(err), "\n")
		note(instance, fmt.Sprintf("main%x = %x, %s", args, results, trap))
	}
	return events
}

// bitsOf drops what wazero leaves above a narrow value.
func bitsOf(t wasm.ValType, bits uint64) uint64 {
	if t == wasm.I32 || t == wasm.F32 {
		return uint64(uint32(bits))
	}
	return bits
}

func TestRandomProgramsBehaveAsBefore(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			source := randomModule(seed)
			before := observe(t, encode(t, source))
			for _, passes := range []string{"verify", [...]string{"default<O2>", "default<O2>", "lto<O3>", "ipsccp,deadargelim"}[seed%4]} {
				m := must(wasmir.Lift(source, wasm.Options{}))(t)
				if err := iropt.Optimize(t.Context(), m, passes); err != nil {
					t.Fatal(err)
				}
				for _, always := range []bool{true, false} {
					if diff := cmp.Diff(before, observe(t, lower(t, m, wasmir.LowerOptions{AlwaysLower: always}))); diff != "" {
						t.Fatalf("after %s, with AlwaysLower %v (-before +after):\n%s", passes, always, diff)
					}
				}
			}
		})
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	for seed := range uint64(10) {
		var outputs [2]bytes.Buffer
		for i, workers := range []int{1, 4} {
			m := must(iropt.Read("random", encode(t, randomModule(seed)), iropt.ReadOptions{Workers: workers}))(t)
			for _, format := range []iropt.Format{iropt.Text, iropt.WebAssembly} {
				if err := iropt.Write(&outputs[i], m, iropt.WriteOptions{Format: format, Workers: workers, AlwaysLower: true}); err != nil {
					t.Fatal(err)
				}
			}
		}
		if !bytes.Equal(outputs[0].Bytes(), outputs[1].Bytes()) {
			t.Errorf("seed %d: the output depends on the number of workers", seed)
		}
	}
}

// Whatever decodes must come through the passes as a valid module.
func FuzzOptimize(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(encode(f, randomModule(seed)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		source, err := wasm.Decode(data, wasm.Options{Workers: 1})
		if err != nil {
			return
		}
		m := must(wasmir.Lift(source, wasm.Options{Workers: 1}))(t)
		if err := iropt.Optimize(t.Context(), m, "default<O2>"); err != nil {
			t.Fatal(err)
		}
		lower(t, m, wasmir.LowerOptions{AlwaysLower: true})
	})
}

func BenchmarkLiftAndLower(b *testing.B) {
	data := encode(b, randomModule(1))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		lower(b, must(wasmir.Read(data, wasm.Options{}))(b), wasmir.LowerOptions{})
	}
}
