package instrument

import (
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/internal/linediff"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// A history is the first text of a function and what passes did to it. One worker has it at a time.
type history struct {
	Name   string
	Instrs int
	Text   string
	Steps  []historyStep

	latest  string
	numbers map[*ir.Value]int
}

// A historyStep is an execution that changed the function or remarked on it.
type historyStep struct {
	Pass    string
	Instrs  int
	Hunks   []hunk       `json:",omitempty"`
	Remarks []stepRemark `json:",omitempty"`
}

// A hunk keeps the next lines of a text, removes those that follow, and adds others.
type hunk struct {
	Keep   int      `json:",omitempty"`
	Remove int      `json:",omitempty"`
	Add    []string `json:",omitempty"`
}

type stepRemark struct {
	Kind    pipeline.RemarkKind
	Place   string `json:",omitempty"`
	Message string
}

func (h *history) begin(f *ir.Function) {
	if h.numbers == nil {
		h.numbers = map[*ir.Value]int{}
		h.Text = h.listing(f)
		h.latest = h.Text
	}
}

func (h *history) record(f *ir.Function, pass string, changed bool, remarks []pipeline.Remark) {
	step, now := historyStep{Pass: pass, Instrs: f.NumInstrs()}, h.latest
	if !f.InModule() {
		step.Instrs, now = 0, ""
	} else if changed {
		now = h.listing(f)
	}
	if now != h.latest {
		step.Hunks, h.latest = hunks(h.latest, now), now
	}
	for _, r := range remarks {
		shown := stepRemark{Kind: r.Kind, Message: r.Message}
		if r.Loc != nil {
			shown.Place = r.Place()
		}
		step.Remarks = append(step.Remarks, shown)
	}
	if step.Hunks != nil || step.Remarks != nil {
		h.Steps = append(h.Steps, step)
	}
}

func hunks(before, after string) (list []hunk) {
	var open hunk
	closeIfEdited := func() {
		if open.Remove > 0 || open.Add != nil {
			list, open = append(list, open), hunk{}
		}
	}
	for _, line := range linediff.Compare(before, after) {
		switch line.Mark {
		case '-':
			open.Remove++
		case '+':
			open.Add = append(open.Add, strings.Clone(line.Text)) // or it would hold on to the whole text
		default:
			closeIfEdited()
			open.Keep++
		}
	}
	closeIfEdited()
	return list
}

// listing returns f's text in a form where an edit changes no other line: an unnamed value keeps its
// number for good, and comments, debug locations and the numbers of metadata are left out.
func (h *history) listing(f *ir.Function) string {
	numbers := h.lastingNumbers(f)
	var out []byte
	for line := range strings.Lines(f.String()) {
		if line[0] != ';' && line != "\n" {
			out = append(appendLasting(out, strings.TrimSuffix(line, "\n"), numbers), '\n')
		}
	}
	return strings.ReplaceAll(string(out), ", !dbg !_", "")
}

// lastingNumbers returns the lasting number of each unnamed value, by the number that it is printed with.
func (h *history) lastingNumbers(f *ir.Function) (numbers []int) {
	number := func(v *ir.Value) {
		if v.Name() != "" {
			return
		}
		if _, ok := h.numbers[v]; !ok {
			h.numbers[v] = len(h.numbers)
		}
		numbers = append(numbers, h.numbers[v])
	}
	for _, arg := range f.Args() {
		number(arg)
	}
	for b := range f.Blocks() {
		number(b.Label())
		for v := range b.Instrs() {
			if v.HasResult() {
				number(v)
			}
		}
	}
	return numbers
}

func appendLasting(out []byte, line string, numbers []int) []byte {
	start, quoted := len(out), false
	for i := 0; i < len(line); {
		c, end := line[i], i+1
		isDigit := func(at int) bool { return at < len(line) && '0' <= line[at] && line[at] <= '9' }
		switch {
		case c == '"' || quoted:
			out, quoted = append(out, c), quoted != (c == '"')
		case c == ';':
			return append(out[:start], strings.TrimRight(string(out[start:]), " ")...)
		case isDigit(i) && (i == 0 || line[i-1] == '%' || line[i-1] == '!'):
			for isDigit(end) {
				end++
			}
			if n, _ := strconv.Atoi(line[i:end]); i > 0 && line[i-1] == '!' {
				out = append(out, '_')
			} else if n < len(numbers) {
				out = strconv.AppendInt(out, int64(numbers[n]), 10)
			} else {
				out = append(out, line[i:end]...)
			}
		default:
			out = append(out, c)
		}
		i = end
	}
	return out
}
