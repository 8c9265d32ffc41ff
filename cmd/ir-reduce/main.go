// Command ir-reduce shrinks a module while a script still accepts it.
package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/ir-opt/iropt/cmd/reducecmd"
	"github.com/ir-opt/iropt/command"
)

func main() {
	// Losing the reader of the progress must not end a long run, nor keep it from cleaning up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	command.Main(reducecmd.Run)
}
