package main

import (
	"testing"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/cmd/optcmd"
	"github.com/ir-opt/iropt/lit/littest"
)

func TestLit(t *testing.T) {
	commands := litcmd.Commands()
	commands["guarddiv"] = optcmd.With(own...)
	littest.Run(t, "testdata", commands)
}
