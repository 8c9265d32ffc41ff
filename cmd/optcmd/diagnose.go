package optcmd

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/pipeline/instrument"
)

func (in *invocation) runPipeline(ctx context.Context, p *pipeline.Pipeline, m *ir.Module) error {
	return in.runWith(ctx, p, m, in.pipelineOptions(ctx, m))
}

// runWith runs p, with validation if that was asked for.
func (in *invocation) runWith(ctx context.Context, p *pipeline.Pipeline, m *ir.Module, options pipeline.Options) error {
	if in.validateEach == "" {
		return p.Run(ctx, m, options)
	}
	in.validation.TestOnly = in.validateEach == "test"
	validator := instrument.NewValidator(ctx, in.validation)
	defer validator.Close()
	options.Hooks = slices.Insert(options.Hooks, 0, validator.Hook)
	if err := p.Run(ctx, m, options); err != nil {
		return err
	}
	proved, tested, skipped := validator.Counts()
	fmt.Fprintf(in.messages(), "validation: %d proved, %d only tested, %d skipped\n", proved, tested, skipped)
	return nil
}

// pipelineOptions turns the flags into options and hooks.
func (in *invocation) pipelineOptions(ctx context.Context, m *ir.Module) pipeline.Options {
	options := pipeline.Options{
		Workers: in.workers, Flags: in.passFlags, VerifyEach: in.verifyEach, ReuseErased: true,
		Output: in.messages(), Warn: in.warn,
		WriteFile: func(name string, data []byte) error {
			fmt.Fprintf(in.messages(), "Writing '%s'...\n", name)
			return files.Write(ctx, in.Call, name, files.Text(string(data)))
		},
	}
	if in.progress != nil {
		options.Hooks = append(options.Hooks, in.progress.hook)
	}
	if in.bisect {
		options.Workers, options.Hooks = 1, append(options.Hooks, instrument.Bisect(in.bisectLimit))
	}
	if in.listRuns {
		options.Hooks = append(options.Hooks, announce)
	}
	p := &in.printer
	p.Changed, p.Diff = in.printChanged != "", strings.HasPrefix(in.printChanged, "diff")
	p.Quiet = strings.HasSuffix(in.printChanged, "quiet")
	if p.Changed || p.BeforeAll || p.AfterAll || p.Before != nil || p.After != nil {
		options.Hooks = append(options.Hooks, p.Hook)
	}
	if in.reportFile != "" {
		in.reports.page = instrument.NewReport(m, in.printer.Functions)
		options.Hooks = append(options.Hooks, in.reports.page.Hook)
	}
	if in.timeTrace {
		in.reports.trace = &instrument.Trace{Granularity: time.Duration(in.traceGranularity) * time.Microsecond}
		options.Hooks = append(options.Hooks, in.reports.trace.Hook)
	}
	if in.timePasses {
		options.Hooks = append(options.Hooks, in.reports.timer.Hook)
	}
	if in.reportFile != "" || in.remarksFile != "" || slices.ContainsFunc(in.remarks[:], func(filter *regexp.Regexp) bool { return filter != nil }) {
		options.Remark = in.remark
	}
	if in.stats || in.statsJSON {
		options.Statistics = func(all []pipeline.Statistic) { in.reports.statistics = all }
	}
	return options
}

func announce(c *pipeline.Context, e *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
	c.Printf("Running pass: %s on %s\n", e.Pass.Name, e.Unit())
	return run()
}
