// Package irtest gives tests their modules.
package irtest

import (
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
)

// Read returns the module in source, unverified and named test.ll, or ends the test.
func Read(t testing.TB, source string) *ir.Module {
	t.Helper()
	m, err := text.ReadString("test.ll", source, text.ReadOptions{})
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, source)
	}
	return m
}
