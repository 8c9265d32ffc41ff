package litcmd

import (
	"github.com/ir-opt/iropt/cmd/filecheckcmd"
	"github.com/ir-opt/iropt/cmd/optcmd"
	"github.com/ir-opt/iropt/cmd/reducecmd"
	"github.com/ir-opt/iropt/cmd/runcmd"
	"github.com/ir-opt/iropt/cmd/tvcmd"
	"github.com/ir-opt/iropt/command"
)

// Commands returns, by name, the commands that ir-lit runs in its own process.
// The map is the caller's, to add to and to give to littest.Run.
func Commands() map[string]command.Func {
	return map[string]command.Func{
		"FileCheck":    filecheckcmd.Run,
		"ir-filecheck": filecheckcmd.Run,
		"ir-opt":       optcmd.Run,
		"ir-tv":        tvcmd.Run,
		"ir-reduce":    reducecmd.Run,
		"ir-run":       runcmd.Run,
	}
}
