package text_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
)

// readOrLocate holds that any bytes get a module or a located error. It returns nil for the error.
func readOrLocate(t *testing.T, data []byte) *ir.Module {
	m, err := text.Read("in.ll", data, text.ReadOptions{Workers: 1})
	if err == nil {
		return m
	}
	if _, ok := errors.AsType[*ir.Error](err); !ok {
		t.Fatalf("the error is a %T: %v", err, err)
	}
	return nil
}

func seedFiles(t testing.TB) (files [][]byte) {
	paths, err := filepath.Glob("testdata/write/*.ll")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no seeds: %v", err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, data)
	}
	return files
}

func TestReadTakesTextThatEndsAnywhere(t *testing.T) {
	for _, data := range seedFiles(t) {
		for size := range len(data) {
			readOrLocate(t, data[:size])
		}
	}
}

// FuzzRead also holds that the verifier takes any module, and that the text of a valid one reads back as valid.
func FuzzRead(f *testing.F) {
	for _, data := range seedFiles(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m := readOrLocate(t, data)
		if m == nil || verify.Module(m, verify.Options{Workers: 1}) != nil {
			return
		}
		written := text.String(m)
		again, err := text.ReadString("out.ll", written, text.ReadOptions{Workers: 1})
		if err == nil {
			err = verify.Module(again, verify.Options{Workers: 1})
		}
		if err != nil {
			t.Fatalf("%v\n\nin:\n%s", err, written)
		}
	})
}
