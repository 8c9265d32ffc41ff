package optcmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/internal/atomicfile"
	"github.com/ir-opt/iropt/internal/inputlimit"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

func (in *invocation) inputName() string {
	if in.input == "-" {
		return "<stdin>"
	}
	return in.input
}

func (in *invocation) readInput() ([]byte, error) {
	source, size := in.Stdin, int64(0)
	if in.input != "-" {
		file, err := os.Open(in.Path(in.input))
		if err != nil {
			return nil, fileError("open", in.input, err)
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
	in.reserveHeap(size)
	data, err := readLimited(source, size)
	if err != nil {
		return nil, fileError("read", in.inputName(), err)
	}
	return data, nil
}

// readLimited reads all of source, which is expected to have that size.
func readLimited(source io.Reader, size int64) ([]byte, error) {
	if size > inputlimit.Size {
		return nil, inputlimit.Err
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(source, inputlimit.Size+1))
	if n > inputlimit.Size {
		return nil, inputlimit.Err
	}
	return data.Bytes(), err
}

func (in *invocation) decode(data []byte) (*ir.Module, error) {
	in.inputFormat = iropt.FormatOf(data)
	in.holdBackCollector(in.inputFormat, len(data))
	return iropt.Read(in.inputName(), data, iropt.ReadOptions{
		Workers: in.workers, Triple: in.triple, DataLayout: in.dataLayout, KeepData: true, Warn: in.warn,
	})
}

func (in *invocation) writeOutput(ctx context.Context, m *ir.Module) error {
	if in.noOutput {
		return nil
	}
	if in.output == "-" && isTerminal(in.Stdout) {
		in.progress.stop()
	}
	return in.writeFile(ctx, in.output, in.Stdout, func(w io.Writer) error {
		return iropt.Write(w, m, iropt.WriteOptions{
			Format: in.outputFormat(), Workers: in.workers, AlwaysLower: in.alwaysLower, Warn: in.warn,
			Statistics: func(more []pipeline.Statistic) { in.reports.statistics = append(in.reports.statistics, more...) },
		})
	})
}

func (in *invocation) outputFormat() iropt.Format {
	if in.text || filepath.Ext(in.output) == ".ll" || in.output == "-" && isTerminal(in.Stdout) && !in.force {
		return iropt.Text
	}
	if in.inputFormat == iropt.WebAssembly {
		return iropt.WebAssembly
	}
	return iropt.Bitcode
}

// writeFile fills the named file, or the stream for "-".
func (in *invocation) writeFile(ctx context.Context, name string, stream io.Writer, fill func(io.Writer) error) error {
	if name == "-" {
		return fileError("write", "<stdout>", fill(stream))
	}
	return fileError("write", name, atomicfile.Write(ctx, in.Path(name), fill))
}

// fileError names the file as the user did, whatever path was used for it. It keeps nil.
func fileError(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot %s '%s': %w", verb, name, err)
}
