// Guarddiv is ir-opt with an analysis and two passes of its own, which make division by zero trap:
//
//	go run ./examples/guarddiv -passes='mem2reg,guard-div,simplifycfg' -S in.ll
//
// docs/tutorial.md walks through it.
package main

import (
	"github.com/ir-opt/iropt/cmd/optcmd"
	"github.com/ir-opt/iropt/pipeline"
)

var own = []pipeline.Pass{guard, printUnguarded}

func main() { optcmd.Main(own...) }
