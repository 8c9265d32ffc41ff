package littest_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/lit/littest"
)

func TestRun(t *testing.T) {
	var calls atomic.Int32
	commands := litcmd.Commands()
	commands["greet"] = func(_ context.Context, call command.Call) int {
		calls.Add(1)
		fmt.Fprintln(call.Stdout, "hello,", call.Args[0])
		return 0
	}
	t.Run("testdata", func(t *testing.T) { littest.Run(t, "testdata", commands) })
	if n := calls.Load(); n != 1 {
		t.Errorf("greet ran %d times, want once", n)
	}
}
