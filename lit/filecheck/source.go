package filecheck

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A source is a check file or an input. Offsets are into text, the canonical
// form that is matched; messages show the original.
type source struct {
	name, original, text string
	strict               bool
	lines                func() lineTable // computed for the first message
}

// A lineTable holds where each line starts in the two forms of a source.
type lineTable struct{ original, text []int }

func newSource(name, original string, strictWhitespace bool) *source {
	s := &source{name: name, original: original, strict: strictWhitespace}
	s.text = canonicalize(original, strictWhitespace)
	s.lines = sync.OnceValue(func() lineTable { return lineTable{lineStarts(s.original), lineStarts(s.text)} })
	return s
}

// canonicalize turns CRLF into LF and, unless strict, each run of blanks into a space.
func canonicalize(text string, strict bool) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strict {
		return text
	}
	text = strings.ReplaceAll(text, "\t", " ")
	if !strings.Contains(text, "  ") {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for {
		before, after, found := strings.Cut(text, "  ")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteByte(' ')
		text = strings.TrimLeft(after, " ")
	}
}

func lineStarts(text string) []int {
	starts := []int{0}
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
	}
	return starts
}

// line returns the original of line n, counted from 1, without its ending.
func (s *source) line(n int) string {
	line, _, _ := strings.Cut(s.original[s.lines().original[n-1]:], "\n")
	return strings.TrimSuffix(line, "\r")
}

// position returns the line and the original column of an offset, both from 1.
func (s *source) position(offset int) (line, column int) {
	starts := s.lines().text
	line, _ = slices.BinarySearch(starts, offset+1)
	original := s.line(line)
	for range offset - starts[line-1] {
		if column++; !s.strict {
			for column < len(original) && isBlank(original[column-1]) && isBlank(original[column]) {
				column++
			}
		}
	}
	return line, column + 1
}

func (s *source) diagnose(severity Severity, offset int, format string, args ...any) Diagnostic {
	line, column := s.position(offset)
	return Diagnostic{
		File: s.name, Line: line, Column: column, Source: s.line(line),
		Severity: severity, Message: fmt.Sprintf(format, args...),
	}
}

// A cursor is a stretch of a source that is being parsed from its front.
type cursor struct {
	source *source
	at     int
	rest   string
}

func (s *source) cursor(from, to int) cursor { return cursor{s, from, s.text[from:to]} }

// take splits off the first n bytes.
func (c *cursor) take(n int) cursor {
	head := cursor{c.source, c.at, c.rest[:n]}
	c.at, c.rest = c.at+n, c.rest[n:]
	return head
}

// takeWhile splits off the leading bytes that satisfy ok.
func (c *cursor) takeWhile(ok func(byte) bool) string {
	n := 0
	for n < len(c.rest) && ok(c.rest[n]) {
		n++
	}
	return c.take(n).rest
}

// takeLine splits off the text before the next LF or CR.
func (c *cursor) takeLine() cursor {
	line, _, _ := strings.Cut(c.rest, "\n")
	line, _, _ = strings.Cut(line, "\r")
	return c.take(len(line))
}

func (c *cursor) has(prefix string) bool { return strings.HasPrefix(c.rest, prefix) }

func (c *cursor) eat(prefix string) bool {
	ok := c.has(prefix)
	if ok {
		c.take(len(prefix))
	}
	return ok
}

func (c *cursor) skipBlanks() { c.takeWhile(isBlank) }

func (c *cursor) trimEnd() { c.rest = strings.TrimRight(c.rest, " \t") }

func (c cursor) errorf(format string, args ...any) error {
	return c.source.diagnose(Error, c.at, format, args...)
}

func isBlank(c byte) bool      { return c == ' ' || c == '\t' }
func isInLine(c byte) bool     { return c != '\n' && c != '\r' }
func isDigit(c byte) bool      { return '0' <= c && c <= '9' }
func isLetter(c byte) bool     { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isNameByte(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' }
func isPrefixByte(c byte) bool { return isNameByte(c) || c == '-' }
