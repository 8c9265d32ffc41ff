// Command ir-filecheck verifies its input against the CHECK lines of a file.
package main

import (
	"github.com/ir-opt/iropt/cmd/filecheckcmd"
	"github.com/ir-opt/iropt/command"
)

func main() { command.Main(filecheckcmd.Run) }
