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

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/pipeline/instrument"
)

// runPipeline runs p, with validation if that was asked for.
func (in *invocation) runPipeline(ctx context.Context, p *pipeline.Pipeline, m *ir.Module) error {
	options := in.pipelineOptions()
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
func (in *invocation) pipelineOptions() pipeline.Options {
	options := pipeline.Options{
		Workers: in.workers, Flags: in.passFlags, VerifyEach: in.verifyEach, Output: in.messages(), Warn: in.warn,
	}
	if in.progress != nil {
		options.Hooks = append(options.Hooks, in.progress.hook)
	}
	if in.bisect {
		options.Workers, options.Hooks = 1, append(options.Hooks, instrument.Bisect(in.bisectLimit))
	}
	p := &in.printer
	p.Changed, p.Diff = in.printChanged != "", strings.HasPrefix(in.printChanged, "diff")
	p.Quiet = strings.HasSuffix(in.printChanged, "quiet")
	if p.Changed || p.BeforeAll || p.AfterAll || p.Before != nil || p.After != nil {
		options.Hooks = append(options.Hooks, p.Hook)
	}
	if in.timePasses {
		options.Hooks = append(options.Hooks, in.reports.timer.Hook)
	}
	if slices.ContainsFunc(in.remarks[:], func(filter *regexp.Regexp) bool { return filter != nil }) {
		options.Remark = in.remark
	}
	if in.stats || in.statsJSON {
		options.Statistics = func(all []pipeline.Statistic) { in.reports.statistics = all }
	}
	return options
}

func (in *invocation) remark(r pipeline.Remark) {
	if filter := in.remarks[r.Kind]; filter != nil && filter.MatchString(r.Pass) {
		fmt.Fprintf(in.messages(), "remark: %s: %s\n", sourcePlace(r.Loc), r.Message)
	}
}

func sourcePlace(loc *ir.Metadata) string {
	if loc == nil {
		return "<unknown>:0:0"
	}
	file := loc.Ref(di.FieldScope).Ref(di.FieldFile).Ref(di.FieldFilename).Text()
	return fmt.Sprintf("%s:%d:%d", file, loc.Int(di.FieldLine), loc.Int(di.FieldColumn))
}

// reports is what is gathered during a run, to be printed after it.
type reports struct {
	statistics []pipeline.Statistic
	timer      instrument.Timer
	phases     []phase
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
	return in.writeFile(ctx, in.infoOutput, in.Stderr, func(w io.Writer) error {
		_, err := io.WriteString(w, text.String())
		return err
	})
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
