// Command ir-lit runs tests written as RUN lines.
package main

import (
	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/command"
)

func main() { command.Main(litcmd.Run) }
