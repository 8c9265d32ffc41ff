// Command ir-lit runs tests written as RUN lines.
package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/command"
)

func main() {
	// A closed pipe must not kill the process while tests have files and programs to clean up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	command.Main(litcmd.Run)
}
