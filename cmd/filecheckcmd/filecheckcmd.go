// Package filecheckcmd is the ir-filecheck command, a drop-in for LLVM's FileCheck.
package filecheckcmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/textfile"
	"github.com/ir-opt/iropt/lit/filecheck"
)

const (
	statusMismatch = 1
	statusBadUse   = 2
)

// Run is the command. Its status is 0 if the input satisfies the checks, 1 if it
// does not, and 2 if the checks, the input or the arguments are unusable.
func Run(ctx context.Context, call command.Call) int {
	s, status := parseArguments(call)
	if s == nil {
		return status
	}
	result, err := s.match(ctx, call)
	if err != nil {
		if _, located := errors.AsType[filecheck.Diagnostic](err); !located {
			err = fmt.Errorf("ir-filecheck: error: %w", err)
		}
		fmt.Fprintln(call.Stderr, err)
		return statusBadUse
	}
	s.report(call, result)
	if !result.OK() {
		return statusMismatch
	}
	return 0
}

func (s *settings) match(ctx context.Context, call command.Call) (*filecheck.Result, error) {
	text, err := readText(call, s.checkFile)
	if err != nil {
		return nil, err
	}
	checks, err := filecheck.Parse(displayName(s.checkFile), text, s.options)
	if err != nil {
		return nil, err
	}
	for _, warning := range checks.Warnings() {
		switch s.typos {
		case "error":
			warning.Severity = filecheck.Error
			return nil, warning
		case "warn":
			fmt.Fprintln(call.Stderr, warning)
		}
	}
	input, err := readText(call, s.inputFile)
	if err != nil {
		return nil, err
	}
	if input == "" && !s.allowEmpty {
		return nil, fmt.Errorf("%s is empty; if that is intended, pass -allow-empty", displayName(s.inputFile))
	}
	return checks.Match(ctx, displayName(s.inputFile), input)
}

func (s *settings) report(call command.Call, result *filecheck.Result) {
	dump := s.dump == dumpAlways || s.dump == dumpOnFailure && !result.OK()
	for _, d := range result.Diagnostics() {
		// Unless dumps are off, they are where remarks go.
		if d.Severity == filecheck.Error || s.dump == dumpNever {
			fmt.Fprintln(call.Stderr, d)
		}
	}
	if dump {
		fmt.Fprintf(call.Stderr, "\nInput %s, annotated (see -dump-input=help):\n%s",
			displayName(s.inputFile), result.Dump(filecheck.DumpFilter(s.dumpFilter), s.dumpContext))
	}
}

func readText(call command.Call, name string) (string, error) {
	data, err := call.ReadFile(name)
	if err != nil {
		return "", err
	}
	return textfile.Decode(data)
}

func displayName(name string) string {
	if name == "-" {
		return "<stdin>"
	}
	return name
}
