// Command ir-opt optimizes LLVM IR, with the command line of LLVM's opt.
package main

import "github.com/ir-opt/iropt/cmd/optcmd"

func main() { optcmd.Main() }
