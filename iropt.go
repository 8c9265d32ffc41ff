// Package iropt optimizes LLVM IR. This package is the short way in:
//
//	m, err := iropt.ReadFile("in.ll")
//	…
//	err = iropt.Optimize(ctx, m, "default<O2>")
//	…
//	err = iropt.WriteFile(ctx, "out.ll", m)
//
// Package ir builds and edits modules, package pipeline declares and runs passes with all options,
// and package passes lists those that come with iropt.
package iropt

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/ir-opt/iropt/internal/atomicfile"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
)

// ReadOptions adjust [Read]. The zero value reads the module as it is, on all cores.
type ReadOptions = ir.ReadOptions

// Read returns the module in data, whose format it tells by [FormatOf]. The name is for messages.
// The module is not verified until it is optimized.
func Read(name string, data []byte, options ReadOptions) (*ir.Module, error) {
	switch FormatOf(data) {
	case Bitcode:
		return bitcode.Read(name, data, options)
	case WebAssembly:
		return readWebAssembly(name, data, options)
	default:
		return text.Read(name, data, options)
	}
}

// ReadFile is [Read] for a file, with the default options.
func ReadFile(path string) (*ir.Module, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Read(path, data, ReadOptions{})
}

// Optimize verifies m, runs a pipeline in the syntax of -passes on it, on all cores, and verifies the
// result. The pipeline may name the caller's own passes. See [pipeline.Pipeline.Run] for the errors.
func Optimize(ctx context.Context, m *ir.Module, names string, own ...pipeline.Pass) error {
	p, err := pipeline.Parse(names, append(passes.All(), own...))
	if err != nil {
		return err
	}
	return p.Run(ctx, m, pipeline.Options{})
}

// WriteOptions adjust [Write]. The zero value writes text, on all cores.
type WriteOptions struct {
	Format  Format
	Workers int // how many goroutines write; 0 means one for each core

	// The rest is for WebAssembly.
	AlwaysLower bool                       // never keep a function's original body
	Warn        func(*ir.Error)            // is told of custom sections that are dropped
	Statistics  func([]pipeline.Statistic) // is told what lowering counted
}

// Write writes m to w.
func Write(w io.Writer, m *ir.Module, options WriteOptions) error {
	switch options.Format {
	case Bitcode:
		return bitcode.Write(w, m, bitcode.WriteOptions{Workers: options.Workers})
	case WebAssembly:
		return writeWebAssembly(w, m, options)
	default:
		return text.Write(w, m, text.WriteOptions{Workers: options.Workers})
	}
}

// WriteFile writes m to a file: as bitcode if its name ends in .bc, as WebAssembly if in .wasm, and
// otherwise as text. An old file stays whole unless all goes well.
func WriteFile(ctx context.Context, path string, m *ir.Module) error {
	var options WriteOptions
	switch filepath.Ext(path) {
	case ".bc":
		options.Format = Bitcode
	case ".wasm":
		options.Format = WebAssembly
	}
	return atomicfile.Write(ctx, path, func(w io.Writer) error { return Write(w, m, options) })
}
