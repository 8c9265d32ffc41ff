package filecheck

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Severity is the word with which a [Diagnostic] is printed.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Remark  Severity = "remark"
	Note    Severity = "note"
)

// A Diagnostic is a message about a place in a check file or an input.
type Diagnostic struct {
	File         string // empty if the message is about the options
	Line, Column int    // from 1, in bytes; 0 if it is about the whole file
	Source       string // the text of that line
	Severity     Severity
	Message      string
	Notes        []Diagnostic
}

// Error formats the message, its source line with a caret, and its notes.
func (d Diagnostic) Error() string {
	var b strings.Builder
	switch {
	case d.Line > 0:
		fmt.Fprintf(&b, "%s:%d:%d: ", d.File, d.Line, d.Column)
	case d.File != "":
		b.WriteString(d.File + ": ")
	}
	fmt.Fprintf(&b, "%s: %s", d.Severity, d.Message)
	if d.Line > 0 {
		shown, indent := excerpt(d.Source, d.Column-1)
		fmt.Fprintf(&b, "\n%s\n%s^", shown, indent)
	}
	for _, note := range d.Notes {
		b.WriteString("\n" + note.Error())
	}
	return b.String()
}

// excerpt shortens a long line around an offset, and returns with it the white
// space that reaches that offset.
func excerpt(line string, offset int) (shown, indent string) {
	const reach = 160
	offset = min(offset, len(line))
	before, after := line[:offset], line[offset:]
	if len(before) > reach {
		before = "..." + before[runeStart(before, len(before)-reach):]
	}
	if len(after) > reach {
		after = after[:runeStart(after, reach)] + "..."
	}
	return before + after, strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
}

func runeStart(s string, at int) int {
	for i := at; i >= max(0, at-utf8.UTFMax); i-- {
		if utf8.RuneStart(s[i]) {
			return i
		}
	}
	return at
}
