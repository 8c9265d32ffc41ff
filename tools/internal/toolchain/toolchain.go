// Package toolchain runs the programs that the benchmark and the campaign work with. It expects the
// root of the checkout as the working directory.
package toolchain

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ir-opt/iropt/internal/testtool"
)

// LLVM returns the path of one of LLVM 22's tools, or if it is missing the name to report.
func LLVM(name string) string {
	if path, ok := testtool.FindLLVM(name); ok {
		return path
	}
	return name + "-22"
}

// Run returns what a command prints. Its error has the command and the start of its messages.
func Run(ctx context.Context, command ...string) ([]byte, error) { return RunIn(ctx, "", command...) }

// RunIn is [Run] in another directory.
func RunIn(ctx context.Context, dir string, command ...string) ([]byte, error) {
	var messages bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &messages
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%.2000s", strings.Join(command, " "), err, messages.Bytes())
	}
	return out, err
}

// BuildOptimizer builds ir-opt into dir with further flags for the go command, and returns its path.
func BuildOptimizer(ctx context.Context, dir string, flags ...string) (string, error) {
	path := filepath.Join(dir, "ir-opt"+strings.Join(flags, ""))
	_, err := Run(ctx, append(append([]string{"go", "build", "-o", path}, flags...), "./cmd/ir-opt")...)
	return path, err
}

// Link makes a program of a module with llc at a level such as "-O2", and no other optimization.
func Link(ctx context.Context, module, level string, linkerArgs []string) (program string, err error) {
	object, program := module+".o", module+".exe"
	defer os.Remove(object)
	if _, err = Run(ctx, LLVM("llc"), level, "-relocation-model=pic", "-filetype=obj", module, "-o", object); err == nil {
		_, err = Run(ctx, append([]string{LLVM("clang"), object, "-o", program}, linkerArgs...)...)
	}
	return program, err
}
