package optcmd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ir-opt/iropt/internal/atomicfile"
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
			return fileError("write", name, atomicfile.WriteBytes(ctx, in.Path(name), data))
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

// reports is what is gathered during a run, to be printed after it.
type reports struct {
	statistics []pipeline.Statistic
	remarks    strings.Builder // as YAML
	timer      instrument.Timer
	phases     []phase
	trace      *instrument.Trace
	page       *instrument.Report
}

type phase struct {
	name       string
	start, end time.Time
}

func (r *reports) beginPhase(name string) {
	r.endPhase()
	r.phases = append(r.phases, phase{name: name, start: time.Now()})
}

func (r *reports) endPhase() {
	if n := len(r.phases); n > 0 {
		r.phases[n-1].end = time.Now()
	}
}

func (in *invocation) writeReports(ctx context.Context) error {
	if trace := in.reports.trace; trace != nil {
		for _, p := range in.reports.phases {
			trace.AddPhase(p.name, p.start, p.end)
		}
		if err := in.writeFile(ctx, in.traceFile, in.Stdout, trace.WriteJSON); err != nil {
			return err
		}
	}
	if page := in.reports.page; page != nil {
		if err := in.writeFile(ctx, in.reportFile, in.Stdout, page.WriteHTML); err != nil {
			return err
		}
	}
	if in.remarksFile != "" {
		if err := in.writeFile(ctx, in.remarksFile, in.Stdout, writerOf(&in.reports.remarks)); err != nil {
			return err
		}
	}
	if !in.timePasses && !in.stats && !in.statsJSON {
		return nil
	}
	var text strings.Builder
	if in.timePasses {
		in.reports.writeTimes(&text)
	}
	if in.statsJSON {
		in.reports.writeStatisticsJSON(&text)
	} else if in.stats {
		in.reports.writeStatistics(&text)
	}
	return in.writeFile(ctx, in.infoOutput, in.Stderr, writerOf(&text))
}

func writerOf(text *strings.Builder) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text.String())
		return err
	}
}

func writeHeading(w io.Writer, title string) {
	const width = 79
	rule := "===" + strings.Repeat("-", width-6) + "==="
	fmt.Fprintf(w, "%s\n%*s\n%[1]s\n\n", rule, (width+len(title)+1)/2, title)
}

func (r *reports) writeTimes(w io.Writer) {
	writeHeading(w, "Pass execution timing report")
	r.timer.WriteTable(w)
	fmt.Fprintf(w, "\n%10s  %s\n", "Wall time", "Phase")
	for _, p := range r.phases {
		fmt.Fprintf(w, "%10.4f  %s\n", p.end.Sub(p.start).Seconds(), p.name)
	}
	fmt.Fprintln(w)
}

func (r *reports) writeStatistics(w io.Writer) {
	writeHeading(w, "... Statistics Collected ...")
	countWidth, passWidth := 0, 0
	for _, s := range r.statistics {
		countWidth, passWidth = max(countWidth, len(strconv.Itoa(s.Count))), max(passWidth, len(s.Pass))
	}
	for _, s := range r.statistics {
		fmt.Fprintf(w, "%*d %-*s - %s\n", countWidth, s.Count, passWidth, s.Pass, s.What)
	}
	fmt.Fprintln(w)
}

func (r *reports) writeStatisticsJSON(w *strings.Builder) {
	counts := map[string]int{}
	for _, s := range r.statistics {
		counts[s.Pass+"."+s.What] = s.Count
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "\t")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(counts) // integers always encode, and a Builder never fails
}
