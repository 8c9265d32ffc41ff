package filecheck

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A DumpFilter selects the lines of the input that [Result.Dump] shows.
type DumpFilter int

// Each filter includes the ones before it.
const (
	DumpErrors      DumpFilter = iota // lines where a failure's annotation starts
	DumpAnnotations                   // lines where any annotation starts
	DumpAnnotated                     // lines that any annotation covers
	DumpAll
)

// DumpLegend explains the annotations of [Result.Dump].
const DumpLegend = `Each line of the input follows its number. Below it stand its annotations, each
named after a directive and the line of the check file that holds it:

  ^~~   a match
  !~~   a match that is wrong: forbidden, on the wrong line, or taken by another DAG
  X     the start of a search that found nothing
  ?     the nearest miss of that search
  ...   lines left out
`

// An annotation marks a span of the input with what an event found there.
type annotation struct {
	label, text   string
	mark          byte
	column, width int
}

// Dump returns the input with the recorded events marked under its lines. It
// shows the lines that filter selects, and context lines on each side of them.
func (r *Result) Dump(filter DumpFilter, context int) string {
	lines := len(r.input.lines().text)
	context = min(context, lines)
	annotations := make([][]annotation, lines+1)
	// showFrom[n] is the last line to show, of the stretches that start at line n.
	showFrom := make([]int, lines+1)
	margin := len(fmt.Sprint(lines)) + 1
	add := func(e event, where span, mark byte, text string) {
		line, column := r.input.position(where.from)
		lastLine, lastColumn := r.input.position(max(where.from, where.to-1))
		if lastLine > line {
			lastColumn = len(r.input.line(line))
		}
		label := e.directive.name
		if e.directive.line > 0 {
			label += fmt.Sprint(":", e.directive.line)
		}
		margin = max(margin, len(label))
		annotations[line] = append(annotations[line], annotation{label, text, mark, column, lastColumn - column + 1})
		if filter < DumpAnnotated {
			lastLine = line
		}
		if first := max(1, line-context); e.failed() || filter > DumpErrors {
			showFrom[first] = max(showFrom[first], lastLine+context)
		}
	}
	for _, e := range r.events {
		switch {
		case e.outcome == matched:
			add(e, e.match, '^', e.annotationText())
		case e.hasMatch():
			add(e, e.match, '!', e.annotationText())
		default:
			add(e, e.searched, 'X', e.annotationText())
		}
		if e.nearMiss {
			add(e, e.match, '?', "nearest miss")
		}
	}
	if filter == DumpAll {
		showFrom[1] = lines
	}
	return r.render(annotations, showFrom, margin)
}

func (e event) annotationText() string {
	var parts []string
	if e.failed() {
		parts = append(parts, "error: "+e.message())
	} else if e.outcome != matched {
		parts = append(parts, e.message())
	}
	for _, s := range e.substitutions {
		parts = append(parts, s.String())
	}
	return strings.Join(parts, ", ")
}

func (r *Result) render(annotations [][]annotation, showFrom []int, margin int) string {
	var b strings.Builder
	row := func(label, text string) {
		b.WriteString(strings.TrimRight(fmt.Sprintf("%*s %s", margin, label, text), " ") + "\n")
	}
	for n, until := 1, 0; n < len(annotations); n++ {
		until = max(until, showFrom[n])
		line := r.input.line(n)
		switch {
		case n == len(annotations)-1 && line == "" && annotations[n] == nil:
		case n == until+1:
			row("...", "")
		case n <= until:
			shown, _ := excerpt(line, 0)
			row(fmt.Sprint(n, ":"), shown)
			for _, a := range annotations[n] {
				start := min(a.column-1, len(shown))
				_, indent := excerpt(shown, start)
				tail := ""
				if a.mark != 'X' && a.width > 1 {
					tail = strings.Repeat("~", max(0, utf8.RuneCountInString(shown[start:min(start+a.width, len(shown))])-1))
				}
				row(a.label, fmt.Sprintf("%s%c%s %s", indent, a.mark, tail, a.text))
			}
		}
	}
	return b.String()
}
