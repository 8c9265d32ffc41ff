package text_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
)

func parse(t testing.TB, source string) *ir.Module {
	t.Helper()
	m, err := text.ReadString("<stdin>", source, text.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func printedByOpt(t *testing.T, source string) string {
	t.Helper()
	opt := exec.Command(testtool.LLVM(t, "opt"), "-S", "-disable-verify")
	opt.Stdin = strings.NewReader(source)
	printed, err := opt.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(printed)
}

// Each golden file is in the form that LLVM prints, which the second part of the test confirms. They try out the
// syntax, and need not pass the verifier.
func TestWriteReproducesGoldenFiles(t *testing.T) {
	for _, name := range []string{"module", "instructions", "nodes", "records"} {
		data, err := os.ReadFile(filepath.Join("testdata", "write", name+".ll"))
		if err != nil {
			t.Fatal(err)
		}
		golden := string(data)
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(golden, text.String(parse(t, golden))); diff != "" {
				t.Error(diff)
			}
		})
		t.Run(name+" in LLVM", func(t *testing.T) {
			if diff := cmp.Diff(golden, printedByOpt(t, golden)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// scattered returns a module of many pieces, whose functions meet types, attributes and nodes in no simple order.
func scattered() string {
	const n = 1500
	var head, b strings.Builder
	for i := range n {
		j, k := i*7%n, i*13%97
		fmt.Fprintf(&head, "%%t%d = type { i8, [%d x i8] }\n$c%d = comdat any\n", i, i, i)
		fmt.Fprintf(&head, "@g%d = global ptr blockaddress(@f%d, %%1), comdat($c%d)\n", i, j, j)
		fmt.Fprintf(&b, "define void @f%d() {\n  br label %%1\n1:\n  %%a = alloca %%t%d, !note !%d\n", i, j, j)
		fmt.Fprintf(&b, "  call void @f%d() \"k\"=\"%d\", !note !%d\n  ret void\n}\n", j, k, k)
		fmt.Fprintf(&b, "!%d = distinct !{i32 %d, !%d}\n", i, i, k)
	}
	return head.String() + b.String()
}

func TestWriteIsLLVMsForAnyWorkers(t *testing.T) {
	source := scattered()
	m := parse(t, source)
	var first string
	for _, workers := range []int{1, 2, 7} {
		var got strings.Builder
		if err := text.Write(&got, m, text.WriteOptions{Workers: workers}); err != nil {
			t.Fatal(err)
		}
		if workers == 1 {
			first = got.String()
		} else if got.String() != first {
			t.Errorf("%d workers write another text than one", workers)
		}
	}
	if first != printedByOpt(t, source) {
		t.Error("the text is not opt's")
	}
}

func TestWriteNumbersLongChainsOfNodes(t *testing.T) {
	const n = 200_000
	m := ir.NewModule()
	node := m.MDTuple()
	for range n {
		node = m.MDTuple(node)
	}
	m.AddNamedNodes("chain", node)
	if want := fmt.Sprintf("!%d = !{!%d}\n!%d = !{}\n", n-1, n, n); !strings.HasSuffix(text.String(m), want) {
		t.Errorf("the text does not end in %q", want)
	}
}

func TestWriteDefinesStructsThatOnlyAGlobalsMetadataNames(t *testing.T) {
	got := text.String(parse(t, "%s = type { i8 }\n@g = global i8 0, !note !{%s zeroinitializer}"))
	if !strings.Contains(got, "%s = type { i8 }") {
		t.Errorf("%%s is not defined in\n%s", got)
	}
}

func TestWriteReportsAFailedWrite(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if err := text.Write(writer, parse(t, "@g = global i8 0"), text.WriteOptions{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestWriteFunctionStandsAlone(t *testing.T) {
	m := parse(t, `!first = !{!0}
		define void @f() nounwind { call void @f() cold, !note !1  ret void, !note !0 }
		!0 = !{}  !1 = !{!0}`)
	const want = `; Function Attrs: nounwind
define void @f() nounwind {
  call void @f() cold, !note !0
  ret void, !note !1
}
`
	var got strings.Builder
	if err := text.WriteFunction(&got, m.Function("f")); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s", err, got.String())
	}
}

func TestTypesWithOneIdentifierBecomeOne(t *testing.T) {
	got := text.String(parse(t, `!types = !{!0, !1, !2}
		!0 = !DICompositeType(tag: DW_TAG_class_type, name: "declared", flags: DIFlagFwdDecl, identifier: "T")
		!1 = !DICompositeType(tag: DW_TAG_class_type, name: "defined", identifier: "T")
		!2 = !DICompositeType(tag: DW_TAG_class_type, name: "again", identifier: "T")`))
	const want = "!types = !{!0, !0, !0}\n\n" +
		`!0 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "defined", identifier: "T")` + "\n"
	if !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestMembersOfAnIdentifiedTypeMergeByName(t *testing.T) {
	got := text.String(parse(t, `!members = !{!1, !2, !3}
		!0 = !DICompositeType(tag: DW_TAG_class_type, identifier: "T")
		!1 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !0, line: 1, baseType: null)
		!2 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !0, line: 2, baseType: null)
		!3 = !DIDerivedType(tag: DW_TAG_member, name: "y", scope: !0, line: 2, baseType: null)`))
	if !strings.Contains(got, "!members = !{!0, !0, !2}") {
		t.Errorf("got\n%s", got)
	}
}

func TestHugeSplatsStayShort(t *testing.T) {
	got := text.String(parse(t, `@g = global <100000 x ptr> splat (ptr @g)
		define void @f(<2 x i8> %v) {
			shufflevector <2 x i8> %v, <2 x i8> %v, <100000 x i32> splat (i32 1)
			ret void
		}`))
	if strings.Count(got, "splat") != 2 {
		t.Errorf("got %d bytes", len(got))
	}
}

func BenchmarkWrite(b *testing.B) {
	m := parse(b, scattered())
	b.SetBytes(int64(len(text.String(m))))
	for b.Loop() {
		if err := text.Write(io.Discard, m, text.WriteOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}
