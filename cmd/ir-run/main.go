// Command ir-run interprets a module's main function and reports undefined behavior.
package main

import (
	"github.com/ir-opt/iropt/cmd/runcmd"
	"github.com/ir-opt/iropt/command"
)

func main() { command.Main(runcmd.Run) }
