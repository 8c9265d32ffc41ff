// Command ir-filecheck verifies its input against the CHECK lines of a file.
package main

import (
	"runtime/debug"

	"github.com/ir-opt/iropt/cmd/filecheckcmd"
	"github.com/ir-opt/iropt/command"
)

func main() {
	debug.SetGCPercent(400) // nearly all that is allocated lives until the exit
	command.Main(filecheckcmd.Run)
}
