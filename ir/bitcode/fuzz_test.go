package bitcode_test

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode"
	"github.com/ir-opt/iropt/ir/text"
)

// checkAnyInput holds that any bytes get a module or an error, that the verifier takes any module, and that a valid one is
// still valid after it has been written and read in either form.
func checkAnyInput(t *testing.T, data []byte) {
	m, err := bitcode.Read("in", data, bitcode.ReadOptions{Workers: 1})
	if err != nil {
		if _, ok := errors.AsType[*ir.Error](err); !ok {
			t.Fatalf("the error is a %T: %v", err, err)
		}
		return
	}
	var written bytes.Buffer
	if verify.Module(m, verify.Options{Workers: 1}) != nil || bitcode.Write(&written, m, bitcode.WriteOptions{Workers: 1}) != nil {
		return
	}
	for _, again := range []*ir.Module{decode(t, written.Bytes(), 1), parse(t, []byte(text.String(m)))} {
		if err := verify.Module(again, verify.Options{Workers: 1}); err != nil {
			t.Fatal(err)
		}
	}
}

func seedFiles(t testing.TB) map[string][]byte {
	files := samples(t)
	for name, source := range files {
		files[name] = encode(t, parse(t, source), 1)
	}
	old, _ := filepath.Glob("testdata/old/*.bc")
	for _, path := range old {
		files[path] = readFile(t, path)
	}
	return files
}

func FuzzRead(f *testing.F) {
	for _, data := range seedFiles(f) {
		f.Add(data)
	}
	f.Fuzz(checkAnyInput)
}

func requireLocatedError(t *testing.T, data []byte, want string) {
	t.Helper()
	_, err := bitcode.Read("in", data, bitcode.ReadOptions{})
	if err == nil || !strings.HasPrefix(err.Error(), "in: error: offset 0x") || !strings.Contains(err.Error(), want) {
		t.Fatalf("of %d bytes: got %v, want an offset and %q", len(data), err, want)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	data := readFile(t, "testdata/old/llvm19.bc")
	for size := range len(data) {
		want := "cut short"
		if size < 4 {
			want = "magic number"
		}
		requireLocatedError(t, data[:size], want)
	}
}

func TestFlippedBitsDoNoHarm(t *testing.T) {
	data := encode(t, parse(t, readFile(t, "testdata/values.ll")), 1)
	for bit := 0; bit < 8*len(data); bit += 23 {
		damaged := bytes.Clone(data)
		damaged[bit/8] ^= 1 << (bit % 8)
		checkAnyInput(t, damaged)
	}
}
