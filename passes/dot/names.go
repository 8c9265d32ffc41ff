package dot

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// label returns f's name as the IR spells it, which is ASCII, or else its place in the module.
func label(f *ir.Function) string {
	if f.Name() == "" {
		return fmt.Sprint("#", slices.Index(f.Module().Functions(), f))
	}
	return "@" + string(ir.AppendName(nil, f.Name()))
}

func functionStem(f *ir.Function) string {
	if f.Name() == "" {
		return label(f)
	}
	return fileStem(f.Name())
}

// fileStem returns a part of a file's name that leads to no other directory, is short enough for any
// file system, and is different for each name.
func fileStem(name string) string {
	const longest = 140
	var stem []byte
	for _, c := range []byte(name) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c == '-' {
			stem = append(stem, c)
		} else {
			stem = fmt.Appendf(stem, "%%%02X", c)
		}
	}
	if len(stem) > longest {
		digest := sha256.Sum256(stem)
		return fmt.Sprintf("%s~%x", stem[:longest], digest[:8])
	}
	return string(stem)
}
