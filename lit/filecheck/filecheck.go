// Package filecheck verifies text against the CHECK directives of a check file,
// in the language of LLVM 22's FileCheck. docs/filecheck.md describes it.
//
// [Check] is the short way in. [Parse] and [Checks.Match] give warnings,
// structured diagnostics and the annotated input as well.
package filecheck

import "context"

// Options are FileCheck's flags. The zero value is its default behavior.
type Options struct {
	Prefixes        []string // CHECK if empty
	CommentPrefixes []string // COM and RUN if empty
	Defines         []string // NAME=VALUE, or #NAME=EXPRESSION for a number
	ImplicitNot     []string // patterns forbidden between all positive directives

	AllowUnusedPrefixes bool // only one of Prefixes has to occur
	AllowDAGOverlap     bool // the matches of a DAG group may overlap
	IgnoreCase          bool
	MatchFullLines      bool // a positive directive must cover its whole line
	ScopeVariables      bool // a LABEL undefines the variables not named $…
	StrictWhitespace    bool // runs of spaces and tabs are not all alike

	Trace Trace
}

// Trace says how much a [Result] records besides the failures.
type Trace int

// Each level includes the ones before it.
const (
	TraceFailures Trace = iota
	TraceMatches        // where each positive directive matched
	TraceAll            // also NOT directives that held, and overlapping DAG matches
)

// Check verifies input against checks. The error is a [Diagnostic], or several
// joined, for a malformed check file or a mismatch.
func Check(checks, input string, options Options) error {
	parsed, err := Parse("checks", checks, options)
	if err != nil {
		return err
	}
	result, err := parsed.Match(context.Background(), "input", input)
	if err != nil {
		return err
	}
	return result.Err()
}
