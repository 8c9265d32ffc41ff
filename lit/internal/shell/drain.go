package shell

// A reader that exits early, as FileCheck does on bad checks, would kill the
// writer with SIGPIPE or not, depending on timing. LLVM's lit reads what is left
// in each pipe, and so does this shell.

import (
	"context"
	"io"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ir-opt/iropt/command"
)

const (
	drainName  = "lit-drain-pipe"
	drainLimit = 1 << 28 // an endless writer does get its signal
)

// addDrains turns each "a | b" into "a | { b; lit-drain-pipe; }".
func addDrains(file *syntax.File) {
	syntax.Walk(file, func(node syntax.Node) bool {
		if pipe, ok := node.(*syntax.BinaryCmd); ok && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll) {
			name := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: drainName}}}
			call := &syntax.Stmt{Cmd: &syntax.CallExpr{Args: []*syntax.Word{name}}}
			pipe.Y = &syntax.Stmt{Cmd: &syntax.Block{Stmts: []*syntax.Stmt{pipe.Y, call}}}
		}
		return true
	})
}

// drain discards the rest of the input, and keeps the status of the command before it.
func (in invocation) drain(ctx context.Context) exit {
	return in.call(ctx, func(_ context.Context, call command.Call) int {
		io.CopyN(io.Discard, call.Stdin, drainLimit) // ends at EOF; nothing else matters here
		return in.LastExitStatus
	})
}
