package optcmd

import (
	"context"
	"io"
	"path/filepath"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

func (in *invocation) decode(data []byte) (*ir.Module, error) {
	in.inputFormat = iropt.FormatOf(data)
	in.holdBackCollector(in.inputFormat, len(data))
	return iropt.Read(files.InputName(in.input), data, iropt.ReadOptions{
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
	// Warnings wait for the end: a closed pipe would kill the process while it has a temporary file.
	var warnings []*ir.Error
	err := files.Write(ctx, in.Call, in.output, func(w io.Writer) error {
		return iropt.Write(w, m, iropt.WriteOptions{
			Format: in.outputFormat(), Workers: in.workers, AlwaysLower: in.alwaysLower,
			Warn:       func(warning *ir.Error) { warnings = append(warnings, warning) },
			Statistics: func(more []pipeline.Statistic) { in.reports.statistics = append(in.reports.statistics, more...) },
		})
	})
	for _, warning := range warnings {
		in.warn(warning)
	}
	return err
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
