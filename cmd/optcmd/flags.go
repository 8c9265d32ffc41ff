package optcmd

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/internal/cliflag"
	"github.com/ir-opt/iropt/internal/suggest"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/pipeline/instrument"
)

// flags is the parsed command line.
type flags struct {
	input, output         string
	text, force, noOutput bool
	alwaysLower           bool
	passes, level         string
	workers               int
	passFlags             map[string]string

	triple, dataLayout, cpu, features string
	stripDebug                        bool

	verifyEach    bool
	validateEach  string
	validation    refine.Options
	printer       instrument.Printer
	printChanged  string
	listRuns      bool
	bisect        bool
	bisectLimit   int
	remarks       [3]*regexp.Regexp // by kind
	remarksFile   string
	remarksFilter *regexp.Regexp

	stats, statsJSON, timePasses bool
	infoOutput                   string
	cpuProfile, heapProfile      string
	timeTrace                    bool
	traceGranularity             int
	traceFile, reportFile        string
	reproducerDir                string

	version, listPasses, printPipeline bool
}

// maxWorkers keeps a mistyped -j from taking all memory.
const maxWorkers = 1024

func (f *flags) declare(known []pipeline.Pass) *cliflag.Set {
	*f = flags{input: "-", traceGranularity: 20, passFlags: map[string]string{}}
	set := cliflag.NewSet(name, "[flags] [input]", "Optimizes LLVM IR. The input is standard input if it is '-' or left out.")
	f.declareBasics(set)
	f.declarePrinting(set)
	f.declareDiagnosis(set)
	f.declarePassFlags(set, known)
	declareIgnored(set)
	return set
}

func (f *flags) declareBasics(set *cliflag.Set) {
	set.String(&f.passes, "passes", "PIPELINE", "the passes to run, such as 'sroa,gvn' or 'default<O2>'").Alias("p")
	for _, level := range []string{"O0", "O1", "O2", "O3", "Os", "Oz"} {
		set.BoolFunc(level, "the same as -passes='default<"+level+">'", func(on bool) {
			if on {
				f.level = level
			}
		})
	}
	set.String(&f.output, "o", "FILE", "where to write the module; standard output by default")
	set.Bool(&f.text, "S", "write text")
	set.Bool(&f.force, "f", "write a binary module even to a terminal")
	set.Bool(&f.noOutput, "disable-output", "write no module")
	set.Bool(&f.alwaysLower, "wasm-always-lower", "never keep a WebAssembly function's original body, even where that is smaller")
	set.Count(&f.workers, "j", "N", "the number of workers; one for each core by default").Prefix()
	set.String(&f.triple, "mtriple", "TRIPLE", "replace the module's target triple")
	set.String(&f.dataLayout, "data-layout", "LAYOUT", "replace the module's data layout")
	set.String(&f.cpu, "mcpu", "CPU", "the target-cpu of functions that have none")
	set.Func("mattr", "FEATURES", "add to the target-features of all functions", func(list string) error {
		for feature := range strings.FieldsFuncSeq(strings.ToLower(list), func(r rune) bool { return r == ',' }) {
			if feature[0] != '+' && feature[0] != '-' {
				feature = "+" + feature
			}
			f.features = strings.TrimPrefix(f.features+","+feature, ",")
		}
		return nil
	})
	set.Bool(&f.stripDebug, "strip-debug", "remove debug info before the passes run")
	set.Bool(&f.version, "version", "print the version")
}

func (f *flags) declarePrinting(set *cliflag.Set) {
	set.Bool(&f.listPasses, "print-passes", "list the passes and their parameters")
	set.Bool(&f.printPipeline, "print-pipeline-passes", "print the pipeline in full instead of running it")
	set.List(&f.printer.Before, "print-before", "PASSES", "print the IR before these passes")
	set.List(&f.printer.After, "print-after", "PASSES", "print the IR after these passes")
	set.Bool(&f.printer.BeforeAll, "print-before-all", "print the IR before each pass")
	set.Bool(&f.printer.AfterAll, "print-after-all", "print the IR after each pass")
	set.Choice(&f.printChanged, "print-changed", []string{"verbose", "quiet", "diff", "diff-quiet"},
		"print the IR after each pass that changes it").Optional("verbose")
	set.Bool(&f.listRuns, "debug-pass-manager", "name each pass as it runs, and what it runs on")
	set.List(&f.printer.Functions, "filter-print-funcs", "FUNCTIONS", "print, or show in the report, only these functions")
}

func (f *flags) declareDiagnosis(set *cliflag.Set) {
	set.Bool(&f.verifyEach, "verify-each", "after each pass, check the IR, the cached analyses and the reported change").
		Alias("verify-dom-info", "verify-loop-info", "verify-memoryssa", "verify-scev", "verify-analysis-invalidation")
	set.Choice(&f.validateEach, "validate-each", []string{"prove", "test"},
		"after each pass, check that what it changed keeps its meaning; =test needs no solver and is much faster").Optional("prove")
	set.Count(&f.validation.Trials, "validate-trials", "N", "inputs that -validate-each tries for each change")
	set.Count(&f.validation.Effort, "validate-effort", "N", "solver steps that -validate-each spends on each query")
	set.Bool(&f.validation.NoUndef, "validate-no-undef", "let -validate-each assume that inputs are not undef")
	set.Func("opt-bisect-limit", "N", "run only the first N optional passes, on one worker; -1 lists them all", func(value string) (err error) {
		if f.bisectLimit, err = strconv.Atoi(value); err != nil {
			return errors.New("expected an integer")
		}
		f.bisect = true
		return nil
	})
	for kind, flag := range [...]struct{ name, about string }{
		pipeline.Passed:   {"pass-remarks", "did"},
		pipeline.Missed:   {"pass-remarks-missed", "did not do, and why"},
		pipeline.Analyzed: {"pass-remarks-analysis", "found out"},
	} {
		set.Func(flag.name, "REGEXP", "say what the passes that match "+flag.about, compileInto(&f.remarks[kind]))
	}
	set.String(&f.remarksFile, "pass-remarks-output", "FILE", "write the remarks of all kinds as YAML")
	set.Func("pass-remarks-filter", "REGEXP", "write only those of the passes that match", compileInto(&f.remarksFilter))
	set.Bool(&f.stats, "stats", "print what the passes counted")
	set.Bool(&f.statsJSON, "stats-json", "print that as JSON")
	set.Bool(&f.timePasses, "time-passes", "print the time that each pass took")
	set.String(&f.infoOutput, "info-output-file", "FILE", "where statistics and times go; standard error by default")
	set.Bool(&f.timeTrace, "time-trace", "write a timeline of the workers for Chrome's or Perfetto's viewer")
	set.String(&f.traceFile, "time-trace-file", "FILE", "where it goes; by default the output's name with .time-trace")
	set.Count(&f.traceGranularity, "time-trace-granularity", "N", "leave out what takes less than N microseconds; 20 by default")
	set.String(&f.reportFile, "report", "FILE", "write a web page of what each pass cost and did")
	set.String(&f.reproducerDir, "crash-diagnostics-dir", "DIR", "where the reproducer of a faulty pass goes; the temporary directory by default")
	set.String(&f.cpuProfile, "cpuprofile", "FILE", "write a CPU profile for 'go tool pprof'")
	set.String(&f.heapProfile, "memprofile", "FILE", "write a heap profile for 'go tool pprof'")
}

func compileInto(filter **regexp.Regexp) func(string) error {
	return func(pattern string) (err error) {
		*filter, err = regexp.Compile(pattern)
		return err
	}
}

func (f *flags) declarePassFlags(set *cliflag.Set, known []pipeline.Pass) {
	for _, option := range pipeline.Flags(known) {
		info := option.Info()
		if info.Value == "" {
			set.BoolFunc(info.Flag, info.Doc, func(on bool) { f.passFlags[info.Flag] = strconv.FormatBool(on) }).Hidden()
			continue
		}
		set.Func(info.Flag, info.Value, info.Doc, func(value string) error {
			if earlier, ok := f.passFlags[info.Flag]; ok && info.Value == "LIST" {
				value = earlier + "," + value
			}
			f.passFlags[info.Flag] = value
			return nil
		}).Hidden()
	}
}

// The flags of opt that concern only LLVM's inner workings, or ask for what is always done.
const (
	ignoredSwitches = `disable-verify earlycse-debug-hash ipt-expensive-asserts preserve-bc-uselistorder
		preserve-ll-uselistorder simplifycfg-require-and-preserve-domtree verify-assumption-cache verify-loop-lcssa
		use-constant-int-for-fixed-length-splat use-constant-fp-for-fixed-length-splat
		use-constant-int-for-scalable-splat use-constant-fp-for-scalable-splat
		disable-loop-vectorization disable-slp-vectorization unroll-runtime-epilog unroll-verify-domtree unroll-verify-loopinfo
		print-all-alias-modref-info print-may-aliases print-must-aliases print-no-aliases print-partial-aliases
		indvars-predicate-loops inline-cost-full pass-remarks-with-hotness verify-scev-strict`
	ignoredWithValue = `aa-pipeline code-model relocation-model`
)

func declareIgnored(set *cliflag.Set) {
	const doc = "accepted for opt's sake, and ignored"
	for flag := range strings.FieldsSeq(ignoredSwitches) {
		set.BoolFunc(flag, doc, func(bool) {}).Hidden()
	}
	for flag := range strings.FieldsSeq(ignoredWithValue) {
		set.Func(flag, "VALUE", doc, func(string) error { return nil }).Hidden()
	}
}

func (f *flags) parse(set *cliflag.Set, args []string, known []pipeline.Pass) error {
	var names []string
	for _, pass := range known {
		names = append(names, pass.Info().Name)
	}
	inputs, err := set.Parse(args)
	if err != nil {
		return explainLegacySyntax(err, args, names)
	}
	switch {
	case len(inputs) > 1:
		return fmt.Errorf("expected one input, but got '%s' and '%s'", inputs[0], inputs[1])
	case f.level != "" && f.passes != "":
		return fmt.Errorf("-%s and -passes cannot be combined; write -passes='default<%[1]s>,%s'", f.level, f.passes)
	case len(inputs) == 1:
		f.input = inputs[0]
	}
	if f.level != "" {
		f.passes = "default<" + f.level + ">"
	}
	f.workers = min(f.workers, maxWorkers)
	if f.output == "" || f.output == "-" {
		f.traceFile = cmp.Or(f.traceFile, "out.time-trace")
	}
	f.traceFile = cmp.Or(f.traceFile, f.output+".time-trace")
	f.output, f.infoOutput = cmp.Or(f.output, "-"), cmp.Or(f.infoOutput, "-")
	for _, pass := range slices.Concat(f.printer.Before, f.printer.After) {
		if !slices.Contains(names, pass) {
			return fmt.Errorf("cannot print around the unknown pass '%s'%s", pass, suggest.Hint(pass, names))
		}
	}
	return nil
}

// explainLegacySyntax improves the error for a pass that is given as a flag, as old versions of opt took it.
func explainLegacySyntax(err error, args, passes []string) error {
	for _, arg := range args {
		pass := strings.TrimLeft(arg, "-")
		if slices.Contains(passes, pass) && strings.HasPrefix(err.Error(), "unknown flag '-"+pass+"'") {
			return fmt.Errorf("unknown flag '-%s'; to run that pass, write -passes=%[1]s", pass)
		}
	}
	return err
}
