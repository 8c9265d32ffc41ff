package instrument

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// reportBudget is how many instructions a report follows if no functions are named. It keeps the
// page near ten megabytes at -O2.
const reportBudget = 30_000

//go:embed report.html
var reportPage string

// A Report gathers what each pass cost, and what it did to some functions, for a web page. It shows
// remarks only if [pipeline.Options.Remark] is set.
type Report struct {
	module    *ir.Module
	timer     Timer
	histories map[*ir.Function]*history
	data      reportData
}

// reportData is what the page's script is given.
type reportData struct {
	Input         string
	Before, After int // instructions
	Passes        []PassTime
	Functions     []*history
	Omitted       int // functions that have a body and no history
}

// NewReport returns a report for a run on m that follows the named functions. With no names, it
// follows as many as keep the page small, in the module's order.
func NewReport(m *ir.Module, functions []string) *Report {
	r := &Report{module: m, histories: map[*ir.Function]*history{}}
	r.data = reportData{Input: m.Source.Name, Before: countInstrs(m.Functions())}
	budget := reportBudget
	for _, f := range m.Functions() {
		switch {
		case f.IsDeclaration():
		case slices.Contains(functions, f.Name()) || functions == nil && f.NumInstrs() <= budget:
			budget -= f.NumInstrs()
			r.histories[f] = &history{Name: cmp.Or(f.Name(), "(unnamed)"), Instrs: f.NumInstrs()}
			r.data.Functions = append(r.data.Functions, r.histories[f])
		default:
			r.data.Omitted++
		}
	}
	return r
}

// Hook is the report's [pipeline.Hook].
func (r *Report) Hook(c *pipeline.Context, e *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
	var followed []*ir.Function
	for _, f := range e.Functions(c) {
		if h := r.histories[f]; h != nil {
			h.begin(f) // only now is f known to be valid
			followed = append(followed, f)
		}
	}
	change := r.timer.Hook(c, e, run)
	if followed == nil || c.Failed() || c.Canceled() {
		return change
	}
	remarks := map[string][]pipeline.Remark{}
	for _, remark := range e.Remarks(c) {
		remarks[remark.Function] = append(remarks[remark.Function], remark)
	}
	for _, f := range followed {
		r.histories[f].record(f, e.Text, change != pipeline.Unchanged, remarks[f.Name()])
	}
	return change
}

// WriteHTML writes the page, after the run. It needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	r.data.After, r.data.Passes = countInstrs(r.module.Functions()), r.timer.Times()
	slices.SortFunc(r.data.Passes, func(a, b PassTime) int { return cmp.Compare(a.Pass, b.Pass) })
	data, err := json.Marshal(r.data) // it escapes "<", so no name can end the script element
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, strings.Replace(reportPage, "{{data}}", string(data), 1))
	return err
}
