package text

import (
	"io"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

// WriteOptions say how [Write] works. The zero value is the default.
type WriteOptions struct {
	// Workers is how many goroutines print; 0 means one for each core. It never changes the text.
	Workers int
}

// The sizes of the pieces that workers take. Each comes to some 100 KB of text, which stays in cache until it is written.
const (
	instrsPerPiece = 2048
	linesPerPiece  = 512
	nodesPerPiece  = 1024
)

// A piece appends a run of lines.
type piece func(p *ir.Printer, dst []byte) []byte

// Write writes m as LLVM's "opt -S" does, comments included. Nothing may edit m meanwhile.
func Write(w io.Writer, m *ir.Module, options WriteOptions) error {
	workers := parallel.Workers(options.Workers)
	runs := splitFunctions(m.Functions())
	n := number(m, runs, workers)
	pieces := n.pieces(runs)
	printers := make([]*ir.Printer, workers)
	return parallel.Stream(w, workers, len(pieces), func(worker, i int, dst []byte) []byte {
		if printers[worker] == nil {
			printers[worker] = private.IR.NewPrinter(n.slots)
		}
		return pieces[i](printers[worker], dst)
	})
}

// String returns the text that [Write] writes.
func String(m *ir.Module) string {
	var text strings.Builder
	_ = Write(&text, m, WriteOptions{}) // a Builder never fails
	return text.String()
}

// WriteFunction writes f alone. It looks at no other function's body, so it may be called while those are edited.
// Attributes stand in place of their groups, and nodes are numbered in the order in which f mentions them.
func WriteFunction(w io.Writer, f *ir.Function) error {
	_, err := w.Write(new(ir.Printer).AppendGlobal(nil, &f.Global))
	return err
}

// splitFunctions cuts functions into runs of about the same amount of text.
func splitFunctions(functions []*ir.Function) [][]*ir.Function {
	const headerWeight = 4 // in instructions
	var runs [][]*ir.Function
	start, weight := 0, 0
	for i, f := range functions {
		if weight += headerWeight + f.NumInstrs(); weight >= instrsPerPiece || i == len(functions)-1 {
			runs = append(runs, functions[start:i+1])
			start, weight = i+1, 0
		}
	}
	return runs
}

// pieces returns the whole text in order.
func (n *numbering) pieces(runs [][]*ir.Function) []piece {
	m := n.module
	pieces := []piece{n.appendHeader}
	pieces = appendSection(pieces, n.types.definitions(), linesPerPiece, n.appendStruct)
	pieces = appendSection(pieces, n.comdats, linesPerPiece, n.appendComdat)
	for _, globals := range [][]*ir.Global{m.Variables(), m.Aliases(), m.IFuncs()} {
		pieces = appendSection(pieces, globals, linesPerPiece, (*ir.Printer).AppendGlobal)
	}
	for _, run := range runs {
		pieces = append(pieces, func(p *ir.Printer, dst []byte) []byte {
			for _, f := range run {
				dst = p.AppendGlobal(append(dst, '\n'), &f.Global)
			}
			return dst
		})
	}
	pieces = appendSection(pieces, n.groups, linesPerPiece, n.appendGroup)
	pieces = appendSection(pieces, m.NamedMetadata(), linesPerPiece, (*ir.Printer).AppendNamedMetadata)
	return appendSection(pieces, n.nodes, nodesPerPiece, n.appendNode)
}

// appendSection adds the pieces of a section that has a line for each item, after an empty line.
func appendSection[T any](pieces []piece, items []T, perPiece int, line func(*ir.Printer, []byte, T) []byte) []piece {
	for start := 0; start < len(items); start += perPiece {
		pieces = append(pieces, func(p *ir.Printer, dst []byte) []byte {
			if start == 0 {
				dst = append(dst, '\n')
			}
			for _, item := range items[start:min(start+perPiece, len(items))] {
				dst = line(p, dst, item)
			}
			return dst
		})
	}
	return pieces
}

func (n *numbering) appendHeader(_ *ir.Printer, dst []byte) []byte {
	m := n.module
	if name := m.Source.Name; name != "" && !strings.ContainsAny(name, "\r\n") {
		dst = append(dst, "; ModuleID = '"+name+"'\n"...)
	}
	for _, line := range [...]struct{ label, text string }{
		{"source_filename = ", m.SourceFilename},
		{"target datalayout = ", m.Layout().String()},
		{"target triple = ", m.Triple},
	} {
		if line.text != "" {
			dst = append(ir.AppendQuoted(append(dst, line.label...), line.text), '\n')
		}
	}
	if m.Asm != "" {
		dst = append(dst, '\n')
	}
	for line := range strings.Lines(m.Asm) {
		dst = append(ir.AppendQuoted(append(dst, "module asm "...), strings.TrimSuffix(line, "\n")), '\n')
	}
	return dst
}

func (n *numbering) appendStruct(_ *ir.Printer, dst []byte, t *ir.Type) []byte {
	dst = append(private.IR.AppendType(dst, t, n.slots.Types), " = type "...)
	return append(private.IR.AppendBody(dst, t, n.slots.Types), '\n')
}

func (n *numbering) appendComdat(_ *ir.Printer, dst []byte, c *ir.Comdat) []byte {
	if c != n.comdats[0] {
		dst = append(dst, '\n')
	}
	dst = append(ir.AppendName(append(dst, '$'), c.Name()), " = comdat "...)
	return append(append(dst, c.Selection.String()...), '\n')
}

func (n *numbering) appendGroup(_ *ir.Printer, dst []byte, set *ir.AttrSet) []byte {
	dst = strconv.AppendInt(append(dst, "attributes #"...), int64(n.slots.Groups[set]), 10)
	return append(private.IR.AppendGroup(append(dst, " = { "...), set, n.slots.Types), " }\n"...)
}

func (n *numbering) appendNode(p *ir.Printer, dst []byte, node *ir.Metadata) []byte {
	dst = strconv.AppendInt(append(dst, '!'), int64(n.slots.Nodes[node.ID()]-1), 10)
	return append(p.AppendMetadata(append(dst, " = "...), node), '\n')
}
