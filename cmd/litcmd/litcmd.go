// Package litcmd is the ir-lit command, which runs tests written as RUN lines.
package litcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/cliflag"
	"github.com/ir-opt/iropt/lit"
)

const statusBadUse = 2

type settings struct {
	runner                                lit.Runner
	workers                               int
	filter, filterOut                     *regexp.Regexp
	junit                                 string
	update, list, verbose, showAll, quiet bool
}

// Run is the command. Its status is 0 if no test fails, 1 if one does or none is
// found, and 2 for bad arguments. The tests get the environment of the process.
func Run(ctx context.Context, call command.Call) int {
	s := &settings{runner: lit.Runner{Commands: Commands()}}
	flags := s.declare()
	paths, err := flags.Parse(call.Args)
	if err == nil && len(paths) == 0 {
		err = errors.New("name a test or a directory of tests")
	}
	if err != nil {
		return flags.Report(call, err, statusBadUse)
	}
	s.runner.KeepIn = call.Path(s.runner.KeepIn)
	ok, err := s.run(ctx, call, paths)
	if err != nil {
		files.Report(call, "ir-lit", err)
	}
	if !ok || err != nil {
		return 1
	}
	return 0
}

func (s *settings) declare() *cliflag.Set {
	f := cliflag.NewSet("ir-lit", "[flags] PATH...", "Runs the RUN lines of each test file, and of the tests in each directory.\nFiles named "+lit.ConfigName+" configure the tests below them.")
	pattern := func(p **regexp.Regexp) func(string) error {
		return func(source string) (err error) {
			*p, err = regexp.Compile(source)
			return err
		}
	}
	f.Count(&s.workers, "j", "N", "tests to run at once (default all cores)").Prefix().Alias("workers")
	f.Bool(&s.verbose, "v", "list each test with its verdict").Alias("verbose", "vv")
	f.Bool(&s.showAll, "a", "also show the commands and output of tests that pass").Alias("show-all")
	f.Bool(&s.quiet, "q", "print only the failures").Alias("quiet")
	f.BoolFunc("s", "accepted; the output is succinct by default", func(bool) {}).Alias("succinct", "sv").Hidden()
	f.Func("filter", "REGEXP", "run only the tests whose path matches", pattern(&s.filter))
	f.Func("filter-out", "REGEXP", "skip the tests whose path matches", pattern(&s.filterOut))
	f.Duration(&s.runner.Timeout, "timeout", "SECONDS", fmt.Sprintf("time limit for one test (default %v)", lit.DefaultTimeout.Seconds()))
	f.List(&s.runner.Features, "features", "A,B", "further features for REQUIRES, UNSUPPORTED and XFAIL")
	f.String(&s.runner.KeepIn, "keep", "DIRECTORY", "keep each test's temporary files under this directory")
	f.String(&s.junit, "junit", "FILE", "write the results as JUnit XML").Alias("xunit-xml-output")
	f.Bool(&s.list, "show-tests", "list the tests without running them")
	f.Bool(&s.update, "update", "rewrite the CHECK lines in each test's functions, then run it")
	return f
}

func (s *settings) run(ctx context.Context, call command.Call, paths []string) (ok bool, err error) {
	tests, err := s.find(call.Dir, paths)
	if err != nil {
		return false, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	out := &output{to: call.Stdout, onFailure: stop}
	if s.list {
		for _, test := range tests {
			fmt.Fprintln(out, test.Name)
		}
		return true, out.err
	}
	do := s.runner.Run
	if s.update {
		do = s.runner.Update
	}
	r := newReporter(s, out, len(tests))
	lit.Each(ctx, tests, s.workers, do, r.add)
	r.summarize()
	if ctx.Err() != nil {
		return false, cmp.Or(out.err, errors.New("interrupted"))
	}
	if s.junit != "" {
		err = files.Write(ctx, call, s.junit, r.writeJUnit)
	}
	return r.failures == 0, err
}

func (s *settings) find(dir string, paths []string) ([]lit.Test, error) {
	tests, err := lit.Find(dir, paths...)
	if err != nil {
		return nil, err
	}
	found := len(tests)
	if found == 0 {
		return nil, fmt.Errorf("no tests found in %s; \"suffixes\" in %s says which files are tests", strings.Join(paths, ", "), lit.ConfigName)
	}
	tests = slices.DeleteFunc(tests, func(t lit.Test) bool {
		return s.filter != nil && !s.filter.MatchString(t.Name) || s.filterOut != nil && s.filterOut.MatchString(t.Name)
	})
	if len(tests) == 0 {
		return nil, fmt.Errorf("the filter leaves none of the %d tests", found)
	}
	return tests, nil
}
