package dot

import (
	"fmt"
	"strings"
)

// A graph is a file in the DOT language. Its nodes are numbered in the order in which they are added.
type graph struct {
	text  []byte
	nodes int
}

type outline string

const (
	solid  outline = ""
	dashed outline = ", style=dashed"
)

func newGraph(title string) *graph {
	return &graph{text: fmt.Appendf(nil, "digraph {\n\tlabel=\"%s\";\n\tnode [shape=box, fontname=monospace];\n", escape(title))}
}

func (g *graph) node(style outline, lines ...string) int {
	// Graphviz refuses a box that is higher than 65535 points.
	const mostLines = 2000
	if hidden := len(lines) - mostLines; hidden > 1 {
		lines = append(append(lines[:mostLines/2:mostLines/2], fmt.Sprintf("  ... %d lines ...", hidden)), lines[mostLines/2+hidden:]...)
	}
	g.text = fmt.Appendf(g.text, "\tn%d [label=", g.nodes)
	for i, line := range lines {
		if i > 0 {
			g.text = append(g.text, " +\n\t\t"...) // Graphviz limits the length of each quoted string
		}
		g.text = fmt.Appendf(g.text, `"%s\l"`, escape(line))
	}
	g.text = fmt.Appendf(g.text, "%s];\n", style)
	g.nodes++
	return g.nodes - 1
}

func (g *graph) edge(from, to int, label string) {
	if g.text = fmt.Appendf(g.text, "\tn%d -> n%d", from, to); label != "" {
		g.text = fmt.Appendf(g.text, ` [label="%s"]`, escape(label))
	}
	g.text = append(g.text, ";\n"...)
}

func (g *graph) finish() []byte { return append(g.text, "}\n"...) }

// Besides the quote, Graphviz gives meaning to backslashes and to HTML's entities.
var escaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "&", "&amp;")

// escape returns a line of ASCII, cut to a readable length, as it is written between quotes.
func escape(line string) string {
	const longest = 160
	if len(line) > longest {
		line = line[:longest] + "..."
	}
	return escaper.Replace(line)
}
