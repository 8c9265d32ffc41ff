// Package passtest runs the lit tests of a pass. The test must be in an external test package:
//
//	package dce_test
//
//	func TestLit(t *testing.T) { passtest.Run(t) }
package passtest

import (
	"testing"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/lit/littest"
)

// Run runs the files under testdata, with ir-opt, FileCheck and the project's other commands in
// this process.
func Run(t *testing.T) {
	t.Helper()
	littest.Run(t, "testdata", litcmd.Commands())
}
