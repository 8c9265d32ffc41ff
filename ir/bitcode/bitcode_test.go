package bitcode_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode"
	"github.com/ir-opt/iropt/ir/text"
)

// samples returns, by name, texts that between them have everything that a module can hold.
func samples(t testing.TB) map[string][]byte {
	own, _ := filepath.Glob("testdata/*.ll")
	ofText, _ := filepath.Glob("../text/testdata/write/*.ll")
	if len(own) == 0 || len(ofText) == 0 {
		t.Fatal("found no samples")
	}
	all := map[string][]byte{"attributes": plainAttributes()}
	for _, path := range append(own, ofText...) {
		all[strings.TrimPrefix(path, "../")] = readFile(t, path)
	}
	return all
}

// plainAttributes declares a function for each attribute that takes nothing or a type.
func plainAttributes() []byte {
	source := []byte("source_filename = \"attributes\"\n")
	for kind := ir.AttrInvalid + 1; kind.Form() <= ir.AttrHasType; kind++ {
		switch {
		case kind == ir.AttrHybridPatchable: // LLVM 22 writes it, but cannot read it
		case kind.Form() == ir.AttrHasType:
			source = fmt.Appendf(source, "declare void @%s(ptr %[1]s(i8))\n", kind)
		case kind == ir.AttrSignExt || kind == ir.AttrZeroExt || kind == ir.AttrAllocAlign:
			source = fmt.Appendf(source, "declare void @%s(i8 %[1]s)\n", kind)
		case kind.FitsOn(ir.OnParam(0)):
			source = fmt.Appendf(source, "declare void @%s(ptr %[1]s)\n", kind)
		case kind == ir.AttrBuiltin:
			source = fmt.Appendf(source, "define void @%s() { call void @%[1]s() %[1]s ret void }\n", kind)
		default:
			source = fmt.Appendf(source, "declare void @%s() %[1]s\n", kind)
		}
	}
	return source
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parse(t testing.TB, source []byte) *ir.Module {
	t.Helper()
	m, err := text.Read("in", source, text.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func decode(t testing.TB, data []byte, workers int) *ir.Module {
	t.Helper()
	m, err := bitcode.Read("in", data, bitcode.ReadOptions{Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func encode(t testing.TB, m *ir.Module, workers int) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := bitcode.Write(&out, m, bitcode.WriteOptions{Workers: workers}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// llvm pipes input through one of LLVM's tools. The samples hold nonsense that the verifier would drop.
func llvm(t *testing.T, input []byte, tool string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(testtool.LLVM(t, tool), append(args, "-disable-auto-upgrade-debug-info", "-o", "-")...)
	var messages strings.Builder
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &messages
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, &messages)
	}
	return output
}

// requireSame compares two modules' texts but for their comments, which tell the order of uses.
func requireSame(t testing.TB, want, got *ir.Module) {
	t.Helper()
	lines := func(m *ir.Module) (lines []string) {
		for line := range strings.Lines(text.String(m)) {
			code, _, _ := strings.Cut(line, "; preds")
			lines = append(lines, code)
		}
		return lines
	}
	if diff := cmp.Diff(lines(want), lines(got)); diff != "" {
		t.Fatalf("the modules differ (-want +got):\n%s", diff)
	}
}

func TestRoundTrip(t *testing.T) {
	for name, source := range samples(t) {
		t.Run(name, func(t *testing.T) {
			m := parse(t, source)
			requireSame(t, m, decode(t, encode(t, m, 0), 0))
		})
	}
}

func TestAgreesWithLLVM(t *testing.T) {
	for name, source := range samples(t) {
		t.Run(name, func(t *testing.T) {
			theirs := llvm(t, source, "llvm-as", "-disable-verify")
			want, m := parse(t, llvm(t, theirs, "llvm-dis")), decode(t, theirs, 0)
			requireSame(t, want, m)
			ours := encode(t, m, 0)
			requireSame(t, want, parse(t, llvm(t, ours, "llvm-dis")))
			if len(ours) > len(theirs)*5/4 {
				t.Errorf("wrote %d bytes where LLVM writes %d", len(ours), len(theirs))
			}
		})
	}
}

func TestReadsOlderVersionsAsLLVMDoes(t *testing.T) {
	for _, name := range []string{"llvm14.bc", "llvm19.bc"} {
		t.Run(name, func(t *testing.T) {
			data := readFile(t, "testdata/old/"+name)
			m := decode(t, data, 0)
			if err := verify.Module(m, verify.Options{Workers: 1}); err != nil || m.Function("measure").Subprogram() == nil {
				t.Fatalf("the module is invalid, or has lost its debug info: %v", err)
			}
			want := parse(t, llvm(t, data, "llvm-dis"))
			for _, m := range []*ir.Module{want, m} { // upgraded intrinsics are declared in another order
				m.SortFunctions(func(f, g *ir.Function) int { return strings.Compare(f.Name(), g.Name()) })
			}
			requireSame(t, want, m)
		})
	}
}

func TestStrictCallsNeedAStrictCaller(t *testing.T) {
	const source = `declare void @plain()
		declare void @strict() strictfp
		define void @lax() { call void @plain() %s call void @strict() %s ret void }
		define void @careful() strictfp { call void @plain() strictfp ret void }`
	written := encode(t, parse(t, fmt.Appendf(nil, source, "strictfp", "")), 0)
	requireSame(t, parse(t, fmt.Appendf(nil, source, "nobuiltin", "nobuiltin")), decode(t, written, 0))
}

func TestReadsTheWrapper(t *testing.T) {
	m := parse(t, readFile(t, "testdata/values.ll"))
	bare := encode(t, m, 0)
	var wrapped []byte
	for _, word := range []uint32{0x0b17c0de, 0, 20, uint32(len(bare)), 7} {
		wrapped = binary.LittleEndian.AppendUint32(wrapped, word)
	}
	wrapped = append(wrapped, bare...)
	requireSame(t, m, decode(t, append(wrapped, make([]byte, 12)...), 0))
	requireLocatedError(t, wrapped[:len(wrapped)-1], "cut short")
}

func TestOptionsReplaceTheTarget(t *testing.T) {
	data := encode(t, parse(t, []byte(`target triple = "x86_64-linux"`)), 0)
	m, err := bitcode.Read("in", data, bitcode.ReadOptions{Triple: "riscv32", DataLayout: "E-p:16:16"})
	if err != nil {
		t.Fatal(err)
	}
	if m.Triple != "riscv32" || m.Layout().String() != "E-p:16:16" {
		t.Errorf("got the triple %q and the layout %q", m.Triple, m.Layout())
	}
}

func TestWriteRefusesWhatBitcodeCannotHold(t *testing.T) {
	for want, source := range map[string]string{
		"variadic":  "declare void @llvm.f(...)\ndefine void @g() { call void (...) @llvm.f(metadata !{}) ret void }",
		`"k\00ey"`:  `declare void @f() "k\00ey"`,
		`"te\00xt"`: `define void @f() { call void @f() "key"="te\00xt" ret void }`,
	} {
		if err := bitcode.Write(io.Discard, parse(t, []byte(source)), bitcode.WriteOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mention of %s", err, want)
		}
	}
}

// large is a module of many pieces, whose functions share some types, attributes and nodes, and bring others of their own.
func large() []byte {
	var source []byte
	for i := range 3000 {
		source = fmt.Appendf(source, `define i32 @f%[1]d(i32 %%x) {
			%%a = alloca [%[2]d x i8]
			%%y = call i32 @f%[3]d(i32 range(i32 0, %[2]d) %%x), !note%[4]d !%[1]d
			%%z = add i32 %%y, %[1]d
			store ptr getelementptr ([%[2]d x i16], ptr @f0, i32 1), ptr %%a
			ret i32 %%z
		}
		!%[1]d = !{!"%[2]d", i32 %[1]d, !%[5]d}
		`, i, 1+i*i%701, (i+1)%3000, i%5, i/2)
	}
	return source
}

func TestWorkersChangeNothing(t *testing.T) {
	m := parse(t, large())
	want := encode(t, m, 1)
	for _, workers := range []int{1, 3, 8} {
		read := decode(t, want, workers)
		if requireSame(t, m, read); !bytes.Equal(encode(t, read, workers), want) {
			t.Errorf("%d workers write other bytes", workers)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	data := encode(b, parse(b, large()), 0)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		decode(b, data, 0)
	}
}

func BenchmarkWrite(b *testing.B) {
	m := parse(b, large())
	for b.Loop() {
		b.SetBytes(int64(len(encode(b, m, 0))))
	}
}
