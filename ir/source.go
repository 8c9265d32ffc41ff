package ir

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Pos is a place in the text that a module was read from: the byte offset plus one. The zero
// value means that there is no such place.
type Pos uint32

// A Source is the input that a module was read from. Text is empty for binary input.
type Source struct {
	Name string
	Text string
}

// ReadOptions adjust the reader of any format. The zero value reads the module as it is, on all cores.
type ReadOptions struct {
	// Workers is how many goroutines read; 0 means one for each core. It never changes the module.
	Workers int
	// Triple and DataLayout, where set, replace those in the input.
	Triple, DataLayout string
	// KeepData lets the module point into the input, which saves a copy of it. The caller must then
	// never change those bytes.
	KeepData bool
	// Warn, if set, is told of what is dropped from the module.
	Warn func(*Error)
}

// An Error is a fault in a module, with its place in the source if that is known.
type Error struct {
	Source  Source
	Pos     Pos
	Message string
	Detail  string // further lines, such as the instruction at fault
}

// LineColumn returns where pos is, counting from 1, or zeros.
func (s Source) LineColumn(pos Pos) (line, column int) {
	if pos == 0 || int(pos-1) > len(s.Text) {
		return 0, 0
	}
	before := s.Text[:pos-1]
	return strings.Count(before, "\n") + 1, len(before) - strings.LastIndexByte(before, '\n')
}

// Error returns "file:line:column: error: message", the source line, a caret, and the detail.
func (e *Error) Error() string { return e.Text("error") }

// Text is Error with another word for the severity, such as "warning".
func (e *Error) Text(severity string) string {
	const longestMessage, longestDetail = 600, 2000
	var b strings.Builder
	line, column := e.Source.LineColumn(e.Pos)
	if line > 0 {
		fmt.Fprintf(&b, "%s:%d:%d: ", e.Source.Name, line, column)
	} else if e.Source.Name != "" {
		fmt.Fprintf(&b, "%s: ", e.Source.Name)
	}
	fmt.Fprintf(&b, "%s: %s", severity, shorten(e.Message, longestMessage))
	if line > 0 {
		b.WriteString(e.Source.excerpt(int(e.Pos-1), column-1))
	}
	if e.Detail != "" {
		b.WriteString("\n" + shorten(e.Detail, longestDetail))
	}
	return b.String()
}

// excerpt returns the part of a line around offset and a caret under it, each after a newline.
func (s Source) excerpt(offset, column int) string {
	const context = 100
	before := s.Text[offset-min(column, context) : offset]
	if column > context {
		before = "…" + before
	}
	after, _, _ := strings.Cut(s.Text[offset:], "\n")
	before, after = printable(before), printable(shorten(strings.TrimSuffix(after, "\r"), context))
	return "\n" + before + after + "\n" + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"
}

func shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}

// printable keeps control characters of the input away from the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r >= 0x7f && r < 0xa0 {
			return ' '
		}
		return r
	}, s)
}
