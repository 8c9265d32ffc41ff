// Command ir-reduce shrinks a module while a script still accepts it.
package main

import (
	"github.com/ir-opt/iropt/cmd/reducecmd"
	"github.com/ir-opt/iropt/command"
)

func main() { command.Main(reducecmd.Run) }
