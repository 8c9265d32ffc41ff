package filecheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Result is what happened when checks were matched against an input.
type Result struct {
	input  *source
	events []event
}

type outcome uint8

const (
	missing    outcome = iota // a positive directive did not match
	misplaced                 // it matched on the wrong line
	forbidden                 // a NOT directive matched
	broken                    // the pattern could not be evaluated
	matched                   // a positive directive matched
	absent                    // a NOT directive did not match
	overlapped                // a DAG match was given up
)

// level returns the least tracing that records the outcome.
func (o outcome) level() Trace {
	switch o {
	case matched:
		return TraceMatches
	case absent, overlapped:
		return TraceAll
	}
	return TraceFailures
}

// An event is the outcome of one search.
type event struct {
	outcome         outcome
	directive       *directive
	searched, match span
	nearMiss        bool // match is the closest line to a missing pattern
	repeat          int  // which match of a COUNT is missing
	substitutions   []substitution
	err             error
}

type substitution struct{ expression, value string }

func (s substitution) String() string { return fmt.Sprintf("with %s = %q", s.expression, s.value) }

func (e event) failed() bool { return e.outcome.level() == TraceFailures }

func (e event) hasMatch() bool {
	return e.outcome != missing && e.outcome != broken && e.outcome != absent
}

func (e event) message() string {
	switch e.outcome {
	case missing:
		if e.directive.count > 1 {
			return fmt.Sprintf("found only %d of %d matches", e.repeat-1, e.directive.count)
		}
		return "no match in the input"
	case misplaced:
		if e.directive.kind == kindSame {
			return "matches, but not on the line of the previous match"
		}
		return "matches, but not on the line after the previous match"
	case forbidden:
		return "the input has a forbidden match"
	case broken:
		return e.err.Error()
	case absent:
		return "absent, as required"
	case overlapped:
		return "match passed over, since an earlier DAG took it"
	}
	return "matches"
}

// OK reports whether the input satisfied every directive.
func (r *Result) OK() bool { return !slices.ContainsFunc(r.events, event.failed) }

// Err returns the failures, joined, or nil.
func (r *Result) Err() error {
	var failures []error
	for _, e := range r.events {
		if e.failed() {
			failures = append(failures, r.diagnose(e))
		}
	}
	return errors.Join(failures...)
}

// Diagnostics returns an error for each failure, and a remark for whatever else
// [Options.Trace] asked for, in the order in which they happened.
func (r *Result) Diagnostics() []Diagnostic {
	diagnostics := make([]Diagnostic, len(r.events))
	for i, e := range r.events {
		diagnostics[i] = r.diagnose(e)
	}
	return diagnostics
}

func (r *Result) diagnose(e event) Diagnostic {
	severity := Remark
	if e.failed() {
		severity = Error
	}
	pattern := e.directive.text
	d := pattern.source.diagnose(severity, pattern.at, "%s: %s", e.directive.name, e.message())
	note := func(offset int, message string) {
		d.Notes = append(d.Notes, r.input.diagnose(Note, offset, "%s", message))
	}
	for _, s := range e.substitutions {
		d.Notes = append(d.Notes, Diagnostic{Severity: Note, Message: s.String()})
	}
	if e.hasMatch() {
		note(e.match.from, "the match is here")
	} else {
		note(e.searched.from, "the search began here")
	}
	if e.nearMiss {
		note(e.match.from, "the nearest miss is here")
	}
	if e.outcome == misplaced {
		note(e.searched.from, "the previous match ended here")
		skipped := r.input.text[e.searched.from:e.match.from]
		if i := strings.IndexByte(skipped, '\n'); i >= 0 && e.directive.kind != kindSame {
			note(e.searched.from+i+1, "the line after it is this one")
		}
	}
	return d
}

// nearestLine returns where in text the line begins that is most like want, the
// fixed parts of a pattern, by the share of byte pairs that the two have in common.
func nearestLine(want, text string) (offset int, ok bool) {
	const reach = 1 << 16
	wanted := map[string]int{}
	for i := 0; i+2 <= len(want); i++ {
		wanted[want[i:i+2]]++
	}
	best, at := 0.0, 0
	for line := range strings.Lines(text[:min(len(text), reach)]) {
		trimmed := strings.TrimLeft(line, " \t")
		seen, common := map[string]int{}, 0
		for i := 0; i+2 <= len(trimmed); i++ {
			if pair := trimmed[i : i+2]; seen[pair] < wanted[pair] {
				seen[pair]++
				common++
			}
		}
		if score := float64(common) / float64(len(want)+len(trimmed)); score > best && 2*common >= len(want)-1 {
			best, offset, ok = score, at+len(line)-len(trimmed), true
		}
		at += len(line)
	}
	return offset, ok
}
