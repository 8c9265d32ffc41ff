// Command ir-tv checks that functions refine others.
package main

import (
	"github.com/ir-opt/iropt/cmd/tvcmd"
	"github.com/ir-opt/iropt/command"
)

func main() { command.Main(tvcmd.Run) }
