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
type ReadOptions = text.ReadOptions

// Read returns the module in data, whose format it tells by [FormatOf]. The name is for messages.
// The module is not verified until it is optimized.
func Read(name string, data []byte, options ReadOptions) (*ir.Module, error) {
	switch format := FormatOf(data); format {
	case Text:
		return text.Read(name, data, options)
	case Bitcode:
		return bitcode.Read(name, data, bitcode.ReadOptions(options))
	default:
		return nil, &ir.Error{Source: ir.Source{Name: name}, Message: format.String() + " cannot be read"}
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
	Workers int
}

// Write writes m to w.
func Write(w io.Writer, m *ir.Module, options WriteOptions) error {
	switch options.Format {
	case Text:
		return text.Write(w, m, text.WriteOptions{Workers: options.Workers})
	case Bitcode:
		return bitcode.Write(w, m, bitcode.WriteOptions{Workers: options.Workers})
	default:
		return &ir.Error{Message: options.Format.String() + " cannot be written"}
	}
}

// WriteFile writes m to a file: as bitcode if its name ends in .bc, and otherwise as text. An old
// file stays whole unless all goes well.
func WriteFile(ctx context.Context, path string, m *ir.Module) error {
	var options WriteOptions
	if filepath.Ext(path) == ".bc" {
		options.Format = Bitcode
	}
	return atomicfile.Write(ctx, path, func(w io.Writer) error { return Write(w, m, options) })
}
