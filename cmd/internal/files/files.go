// Package files reads and writes the files that a command line names, so that all commands keep the
// same limits and word their errors alike. The name "-" stands for a standard stream.
package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/atomicfile"
	"github.com/ir-opt/iropt/internal/inputlimit"
	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/ir"
)

// InputName returns what messages call an input.
func InputName(name string) string {
	if name == "-" {
		return "<stdin>"
	}
	return name
}

// Read returns the bytes of an input. It first tells expect, unless that is nil, how many there will be,
// or 0 for a stream.
func Read(call command.Call, name string, expect func(size int64)) ([]byte, error) {
	source, size := call.Stdin, int64(0)
	if name != "-" {
		file, err := os.Open(call.Path(name))
		if err != nil {
			return nil, Error("open", name, err)
		}
		defer file.Close()
		source = file
	}
	if source == nil {
		return nil, nil
	}
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	if size > inputlimit.Size {
		return nil, Error("read", InputName(name), inputlimit.Err)
	}
	if expect != nil {
		expect(size)
	}
	room := make([]byte, 0, size+bytes.MinRead)
	if file, ok := source.(io.ReaderAt); ok && name != "-" && size > pieceSize {
		return room[:size], Error("read", name, readPieces(file, room[:size]))
	}
	data := bytes.NewBuffer(room)
	n, err := data.ReadFrom(io.LimitReader(source, inputlimit.Size+1))
	if n > inputlimit.Size {
		err = inputlimit.Err
	}
	return data.Bytes(), Error("read", InputName(name), err)
}

const pieceSize = 2 << 20

// readPieces fills data on all cores. On one, copying a large file takes a tenth as long as parsing it on two.
func readPieces(file io.ReaderAt, data []byte) error {
	pieces := slices.Collect(slices.Chunk(data, pieceSize))
	read := func(i int) error {
		_, err := file.ReadAt(pieces[i], int64(i)*pieceSize)
		return err
	}
	return parallel.Try(parallel.Workers(0), len(pieces), func() func(int) error { return read })
}

// ReadModule returns the module in an input of any format, unverified.
func ReadModule(call command.Call, name string) (*ir.Module, error) {
	data, err := Read(call, name, nil)
	if err != nil {
		return nil, err
	}
	return iropt.Read(InputName(name), data, iropt.ReadOptions{KeepData: true})
}

// ReadRunnable is [ReadModule] and the verifier. It lets faulty debug info pass, which has no bearing on
// what a function does.
func ReadRunnable(call command.Call, name string) (*ir.Module, error) {
	m, err := ReadModule(call, name)
	if err == nil {
		err = verify.Module(m, verify.Options{})
	}
	if _, harmless := errors.AsType[*verify.DebugInfoError](err); harmless {
		return m, nil
	}
	return m, err
}

// Write replaces a file all at once by what fill produces, or for "-" has it fill standard output.
func Write(ctx context.Context, call command.Call, name string, fill func(io.Writer) error) error {
	if name == "-" {
		return Error("write", "<stdout>", fill(call.Stdout))
	}
	return Error("write", name, atomicfile.Write(ctx, call.Path(name), fill))
}

// Text returns a fill for [Write] that produces text.
func Text(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// Error names the file as the user did, whatever path was used for it. It keeps nil.
func Error(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot %s '%s': %w", verb, name, err)
}

// Report prints the error that ends a program: after its place in an input if it has one, and otherwise
// after the program's name.
func Report(call command.Call, program string, err error) {
	if located, ok := errors.AsType[*ir.Error](err); ok && located.Error() == err.Error() {
		fmt.Fprintln(call.Stderr, err)
	} else {
		fmt.Fprintf(call.Stderr, "%s: error: %v\n", program, err)
	}
}
