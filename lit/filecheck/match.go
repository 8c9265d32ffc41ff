package filecheck

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/lit/filecheck/internal/ere"
)

// A span is a range of offsets in the input.
type span struct{ from, to int }

// A matcher is one run of the checks over one input.
type matcher struct {
	ctx     context.Context
	options *Options
	result  *Result
	text    string
	folded  string // text, in lower case if case is ignored
	vars    variables

	engine ere.Matcher
	pieces []ere.Piece // those of the last search, with variables substituted
	local  map[string]int
}

// Match verifies an input; name is for messages. After a mismatch it goes on at
// the next LABEL. The error is that of ctx: mismatches are in the result.
func (c *Checks) Match(ctx context.Context, name, input string) (*Result, error) {
	source := newSource(name, input, c.options.StrictWhitespace)
	m := &matcher{
		ctx: ctx, options: &c.options, result: &Result{input: source},
		text: source.text, vars: maps.Clone(c.defined), local: map[string]int{},
	}
	m.folded = m.fold(m.text)
	m.matchBlocks(c.steps)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return m.result, nil
}

func (m *matcher) fold(text string) string {
	if m.options.IgnoreCase {
		return ere.Lower(text)
	}
	return text
}

// matchBlocks cuts the input after each label's match, and holds the steps up
// to that label to the part before the cut.
func (m *matcher) matchBlocks(steps []step) {
	for from := 0; len(steps) > 0; {
		block, region := steps, span{from, len(m.text)}
		if i := slices.IndexFunc(steps, func(s step) bool { return s.anchor != nil && s.anchor.kind == kindLabel }); i >= 0 {
			label, ok := m.expect(steps[i].anchor, region, 1)
			if !ok {
				return
			}
			block, region.to = steps[:i+1], label.to
		}
		for _, s := range block {
			var ok bool
			if region.from, ok = m.matchStep(s, region); !ok {
				break
			}
		}
		if m.options.ScopeVariables {
			maps.DeleteFunc(m.vars, func(name string, _ value) bool { return name[0] != '$' })
		}
		steps, from = steps[len(block):], region.to
	}
}

// matchStep returns where the step's match ends.
func (m *matcher) matchStep(s step, region span) (end int, ok bool) {
	var nots []*directive
	for rest := s.before; ; {
		nots, rest = cutRun(rest, kindNot)
		if len(rest) == 0 {
			break
		}
		var group []*directive
		group, rest = cutRun(rest, kindDAG)
		covered, ok := m.matchGroup(group, region)
		if !ok || !m.exclude(nots, span{region.from, covered.from}) {
			return 0, false
		}
		region.from = covered.to
	}
	if s.anchor == nil {
		return region.to, m.exclude(nots, region)
	}
	match, ok := m.matchAnchor(s.anchor, region)
	return match.to, ok && m.exclude(nots, span{region.from, match.from})
}

// cutRun splits off the leading directives of one kind.
func cutRun(directives []*directive, k kind) (run, rest []*directive) {
	n := 0
	for n < len(directives) && directives[n].kind == k {
		n++
	}
	return directives[:n], directives[n:]
}

// matchAnchor matches a positive directive as often as it asks, on the line that it asks.
func (m *matcher) matchAnchor(d *directive, region span) (all span, ok bool) {
	for n := 1; n <= d.count; n++ {
		match, ok := m.expect(d, region, n)
		if !ok {
			return span{}, false
		}
		if d.kind == kindNext || d.kind == kindEmpty || d.kind == kindSame {
			breaks := countLineBreaks(m.text[region.from:match.from])
			if d.kind == kindSame && breaks != 0 || d.kind != kindSame && breaks != 1 {
				m.record(event{outcome: misplaced, directive: d, searched: region, match: match})
				return span{}, false
			}
		}
		m.record(event{outcome: matched, directive: d, searched: region, match: match})
		if n == 1 {
			all.from = match.from
		}
		all.to = match.to
		if match.to == region.from { // an empty match here would repeat forever
			break
		}
		region.from = match.to
	}
	return all, true
}

// countLineBreaks counts up to two breaks. A lone CR is one, as is a CR next to an LF.
func countLineBreaks(text string) (n int) {
	for i := 0; i < len(text) && n < 2; i++ {
		if !isInLine(text[i]) {
			n++
			if i+1 < len(text) && !isInLine(text[i+1]) && text[i+1] != text[i] {
				i++
			}
		}
	}
	return n
}

// matchGroup matches DAG directives in any order, each at the first place that
// no earlier one took, and returns the span that covers them.
func (m *matcher) matchGroup(group []*directive, region span) (covered span, ok bool) {
	var taken []span // in order
	covered = span{region.to, region.from}
	for _, d := range group {
		for rest, i := region, 0; ; i++ {
			match, ok := m.expect(d, rest, 1)
			if !ok {
				return span{}, false
			}
			for i < len(taken) && taken[i].to <= match.from {
				i++
			}
			if i < len(taken) && taken[i].from < match.to {
				m.record(event{outcome: overlapped, directive: d, searched: rest, match: match})
				rest.from = taken[i].to
				continue
			}
			m.record(event{outcome: matched, directive: d, searched: rest, match: match})
			if !m.options.AllowDAGOverlap {
				taken = slices.Insert(taken, i, match)
			}
			covered = span{min(covered.from, match.from), max(covered.to, match.to)}
			break
		}
	}
	return covered, true
}

// exclude reports whether none of the NOT directives matches in the region.
func (m *matcher) exclude(nots []*directive, region span) bool {
	ok := true
	for _, d := range nots {
		match, found, err := m.search(d, region)
		e := event{outcome: absent, directive: d, searched: region, match: match, err: err}
		switch {
		case err != nil:
			e.outcome, ok = broken, false
		case found:
			e.outcome, ok = forbidden, false
		}
		m.record(e)
	}
	return ok
}

// expect finds the nth match of a positive directive, and records it if there is none.
func (m *matcher) expect(d *directive, region span, n int) (span, bool) {
	match, found, err := m.search(d, region)
	if err != nil {
		m.record(event{outcome: broken, directive: d, searched: region, err: err})
	} else if !found {
		m.record(event{outcome: missing, directive: d, searched: region, repeat: n})
	}
	return match, found
}

// search finds a directive's pattern, and sets the variables that it defines.
func (m *matcher) search(d *directive, region span) (match span, found bool, err error) {
	if err := m.substitute(d); err != nil {
		return span{}, false, err
	}
	if err := m.ctx.Err(); err != nil {
		return span{}, false, err
	}
	if !slices.ContainsFunc(m.pieces, func(p ere.Piece) bool { return p != ere.Piece{} }) {
		return span{}, false, nil // only empty variables, which in LLVM match nowhere
	}
	text := m.text[region.from:region.to]
	bounds, err := m.engine.Find(m.pieces, text, m.folded[region.from:region.to])
	if bounds == nil {
		return span{}, false, err
	}
	for i, p := range d.pieces {
		captured := text[bounds[i]:bounds[i+1]]
		if p.kind == pieceDefine {
			m.vars[p.text] = value{text: captured}
		} else if p.kind == pieceNumeric && p.numeric.defines != "" {
			m.vars[p.numeric.defines] = value{number: p.numeric.format.read(captured)}
		}
	}
	match = span{region.from + bounds[0], region.from + bounds[len(d.pieces)]}
	if d.kind == kindEmpty {
		match.from++ // the pattern begins with the end of the line before
	}
	return match, true, nil
}

// substitute fills m.pieces with the directive's pattern as it stands now.
func (m *matcher) substitute(d *directive) error {
	m.pieces = m.pieces[:0]
	clear(m.local)
	for i, p := range d.pieces {
		piece := ere.Piece{Expr: p.regex}
		switch {
		case p.kind == pieceLiteral:
			piece.Literal = p.text
		case p.kind == pieceDefine:
			m.local[p.text] = i
		case p.kind == pieceUse:
			if definition, ok := m.local[p.text]; ok {
				piece.Back = i - definition
			} else if v, ok := m.vars[p.text]; ok && v.number == nil {
				piece.Literal = v.text
			} else {
				return undefinedError(p.text)
			}
		case p.regex == nil:
			n, err := p.numeric.expr.eval(m.vars)
			if err == nil {
				piece.Literal, err = p.numeric.format.write(n)
			}
			if err != nil {
				return err
			}
		}
		piece.Literal = m.fold(piece.Literal)
		m.pieces = append(m.pieces, piece)
	}
	return nil
}

// record keeps an event about the last search, if it is a failure or traced.
func (m *matcher) record(e event) {
	if e.outcome.level() > m.options.Trace || m.ctx.Err() != nil {
		return
	}
	var known strings.Builder
	for i, piece := range m.pieces {
		known.WriteString(piece.Literal)
		if p := e.directive.pieces[i]; p.kind != pieceLiteral && piece.Expr == nil && piece.Back == 0 {
			if s := (substitution{p.text, piece.Literal}); !slices.Contains(e.substitutions, s) {
				e.substitutions = append(e.substitutions, s)
			}
		}
	}
	if e.outcome == missing {
		if at, ok := nearestLine(known.String(), m.folded[e.searched.from:e.searched.to]); ok {
			e.match, e.nearMiss = span{e.searched.from + at, e.searched.from + at}, true
		}
	}
	m.result.events = append(m.result.events, e)
}
