package filecheckcmd

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/cliflag"
	"github.com/ir-opt/iropt/lit/filecheck"
)

// The values of -dump-input, in rising order.
const (
	dumpNever = iota
	dumpOnFailure
	dumpAlways
	dumpHelp
)

// unset is below every value of the dump flags, of which the highest given wins.
const unset = -1

// statusBadFlag is what LLVM's tools return for a flag that they cannot parse.
const statusBadFlag = 1

type settings struct {
	options                       filecheck.Options
	checkFile, inputFile, typos   string
	allowEmpty, version           bool
	dump, dumpFilter, dumpContext int
}

// parseArguments returns nil and an exit status if there is nothing to check.
func parseArguments(call command.Call) (*settings, int) {
	s := &settings{inputFile: "-", typos: "warn", dump: unset, dumpFilter: unset, dumpContext: unset}
	flags := s.declare()
	args, err := shell.Fields(call.Env("FILECHECK_OPTS"), call.Env)
	if err != nil {
		return nil, flags.Report(call, fmt.Errorf("in FILECHECK_OPTS: %w", err), statusBadFlag)
	}
	args = append(args, call.Args...)
	if slices.Contains(args, "-D") {
		return nil, flags.Report(call, errors.New("-D needs its definition attached, as in -DNAME=VALUE"), statusBadFlag)
	}
	files, err := flags.Parse(args)
	switch {
	case err != nil:
		return nil, flags.Report(call, err, statusBadFlag)
	case len(files) > 1:
		return nil, flags.Report(call, errors.New("more than one check file; name the input with -input-file"), statusBadFlag)
	case s.version:
		fmt.Fprintln(call.Stdout, "ir-filecheck, for the language of LLVM 22's FileCheck")
		return nil, 0
	case s.dump == dumpHelp:
		fmt.Fprint(call.Stdout, filecheck.DumpLegend)
		return nil, 0
	case len(files) == 0:
		return nil, flags.Report(call, errors.New("no check file"), statusBadUse)
	}
	s.checkFile = files[0]
	s.applyDefaults()
	return s, 0
}

func (s *settings) applyDefaults() {
	if s.dump == unset {
		s.dump = dumpOnFailure
	}
	if s.dumpFilter == unset {
		s.dumpFilter = int(filecheck.DumpErrors)
		if s.dump == dumpAlways {
			s.dumpFilter = int(filecheck.DumpAll)
		}
	}
	if s.dumpContext == unset {
		s.dumpContext = 5
	}
}

func (s *settings) declare() *cliflag.Set {
	o := &s.options
	f := cliflag.NewSet("ir-filecheck", "[flags] CHECKS",
		"Verifies standard input against the directives in the file CHECKS.\nFlags are also read from the variable FILECHECK_OPTS.")
	f.String(&s.inputFile, "input-file", "FILE", "verify this file instead of standard input")
	f.Strings(&o.Prefixes, "check-prefix", "PREFIX", "use the directives with this prefix (default CHECK)")
	f.List(&o.Prefixes, "check-prefixes", "A,B", "use the directives with any of these prefixes")
	f.List(&o.CommentPrefixes, "comment-prefixes", "A,B", "prefixes that hide the rest of a line (default COM,RUN)")
	f.Strings(&o.Defines, "D", "NAME=VALUE", "define a variable; -D#NAME=EXPRESSION defines a number").Prefix()
	f.Strings(&o.ImplicitNot, "implicit-check-not", "PATTERN", "forbid a pattern between all positive directives")
	f.Bool(&o.MatchFullLines, "match-full-lines", "positive directives must cover a whole line")
	f.Bool(&o.StrictWhitespace, "strict-whitespace", "tell runs of spaces and tabs apart")
	f.Bool(&o.IgnoreCase, "ignore-case", "match letters of either case")
	f.Bool(&o.ScopeVariables, "enable-var-scope", "each LABEL undefines the variables not named $...")
	f.Bool(&s.allowEmpty, "allow-empty", "accept an empty input")
	f.Bool(&o.AllowUnusedPrefixes, "allow-unused-prefixes", "accept a prefix that no directive has")
	f.Bool(&o.AllowDAGOverlap, "allow-deprecated-dag-overlap", "let the matches of a DAG group overlap")
	f.Choice(&s.typos, "typos", []string{"warn", "error", "ignore"}, "what to do about a mistyped directive (default warn)")
	declareHighest(f, &s.dump, "dump-input", "when to print the annotated input (default fail)", "never", "fail", "always", "help")
	declareHighest(f, &s.dumpFilter, "dump-input-filter", "which lines of it to print", "error", "annotation", "annotation-full", "all")
	f.Func("dump-input-context", "N", "lines to print around those (default 5)", func(value string) error {
		n, err := strconv.ParseUint(value, 10, 31)
		if err != nil {
			return errors.New("want a number of lines")
		}
		s.dumpContext = max(s.dumpContext, int(n))
		return nil
	})
	trace := func(level filecheck.Trace) func(bool) {
		return func(on bool) {
			if on {
				o.Trace = max(o.Trace, level)
			}
		}
	}
	f.BoolFunc("v", "also show the matches", trace(filecheck.TraceMatches))
	f.BoolFunc("vv", "also show every search", trace(filecheck.TraceAll))
	f.BoolFunc("color", "accepted; the output has no color", func(bool) {}).Hidden()
	f.Bool(&s.version, "version", "print the version")
	return f
}

// declareHighest declares a flag that stores the highest index of the choices given.
func declareHighest(f *cliflag.Set, p *int, name, doc string, choices ...string) {
	f.Func(name, strings.Join(choices, "|"), doc, func(value string) error {
		i := slices.Index(choices, value)
		if i < 0 {
			return fmt.Errorf("want one of %s", strings.Join(choices, ", "))
		}
		*p = max(*p, i)
		return nil
	})
}
