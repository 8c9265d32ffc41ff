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

// FuzzRead holds that any bytes get a module or a located error, that the verifier takes any module,
// and that the text of a valid one reads back as valid.
func FuzzRead(f *testing.F) {
	seeds, err := filepath.Glob("testdata/write/*.ll")
	if err != nil || len(seeds) == 0 {
		f.Fatalf("found no seeds: %v", err)
	}
	for _, seed := range seeds {
		data, err := os.ReadFile(seed)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := text.Read("in.ll", data, text.ReadOptions{Workers: 1})
		if err != nil {
			if _, ok := errors.AsType[*ir.Error](err); !ok {
				t.Fatalf("the error is a %T: %v", err, err)
			}
			return
		}
		if verify.Module(m, verify.Options{Workers: 1}) != nil {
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
