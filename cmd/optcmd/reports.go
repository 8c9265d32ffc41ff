package optcmd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/pipeline/instrument"
)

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
		if err := files.Write(ctx, in.Call, in.traceFile, trace.WriteJSON); err != nil {
			return err
		}
	}
	if page := in.reports.page; page != nil {
		if err := files.Write(ctx, in.Call, in.reportFile, page.WriteHTML); err != nil {
			return err
		}
	}
	if in.remarksFile != "" {
		if err := files.Write(ctx, in.Call, in.remarksFile, files.Text(in.reports.remarks.String())); err != nil {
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
	if in.infoOutput == "-" {
		_, err := io.WriteString(in.Stderr, text.String())
		return files.Error("write", "<stderr>", err)
	}
	return files.Write(ctx, in.Call, in.infoOutput, files.Text(text.String()))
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
