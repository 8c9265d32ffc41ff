package ere

// The search is a backtracker that never visits a state twice at one position
// (Cox, "Regular Expression Matching in the Wild", the bit-state engine), and so
// is linear. Each piece first collects all the places where it can end, then
// tries them from the longest down, which gives the submatches that POSIX asks for.

import (
	"errors"
	"slices"
	"strings"
)

// ErrTooComplex reports that back-references made a search exceed its budget.
var ErrTooComplex = errors.New("pattern needs too much backtracking; make the variables that it reuses more specific than '.*'")

// budget bounds the steps from one starting point that memory cannot save.
const budget = 1 << 26

// A Piece is one element of a pattern. It is a literal unless a field says otherwise.
type Piece struct {
	Literal string
	Expr    *Expr
	Back    int // if positive, match again what the piece this many places back matched
}

// A Matcher holds the memory of a search, for reuse. The zero value is ready.
type Matcher struct {
	pieces       []Piece
	text, folded string
	memory       []memory // by piece
	bounds, best []int
	found        bool
	ends         []int // a stack of the ends that each open piece has yet to try
	threads      []thread
	steps        int
}

type thread struct{ state, at int }

// A memory records where the states of one piece have been tried.
type memory struct {
	bits       []uint64
	base, last int // the lowest and highest position recorded
	// Between a piece and a reference back to it, the outcome depends on more
	// than the position, so earlier attempts prove nothing.
	volatile bool
}

func (m *memory) reset(base int) { m.bits, m.base, m.last = m.bits[:0], base, base-1 }

// visit records a thread, and reports whether it is new.
func (m *memory) visit(t thread, states int) bool {
	bit := (t.at-m.base)*states + t.state
	for bit>>6 >= len(m.bits) {
		m.bits = append(m.bits, 0)
	}
	word, mask := &m.bits[bit>>6], uint64(1)<<(bit&63)
	isNew := *word&mask == 0
	*word |= mask
	m.last = max(m.last, t.at)
	return isNew
}

// Find returns the leftmost longest match of pieces in text, or nil. Piece i
// matched text[bounds[i]:bounds[i+1]]. The result lasts until the next call.
//
// Literals are compared with folded, which is text itself or, to ignore case,
// [Lower] of it.
func (m *Matcher) Find(pieces []Piece, text, folded string) (bounds []int, err error) {
	if p := pieces[0]; len(pieces) == 1 && p.Expr == nil {
		at := strings.Index(folded, p.Literal)
		if at < 0 {
			return nil, nil
		}
		m.best = append(m.best[:0], at, at+len(p.Literal))
		return m.best, nil
	}
	m.prepare(pieces, text, folded)
	needle := m.neededOnLine()
	lead := pieces[0].Literal
	needleAt := -1
	for start := 0; start <= len(text); start++ {
		if needle != "" && needleAt < start {
			i := strings.Index(folded[start:], needle)
			if i < 0 {
				break
			}
			needleAt = start + i
			start += strings.LastIndexByte(text[start:needleAt], '\n') + 1
		}
		if lead != "" {
			i := strings.Index(folded[start:], lead)
			if i < 0 {
				break
			}
			start += i
		}
		m.steps = 0
		m.try(0, start)
		if m.steps > budget {
			return nil, ErrTooComplex
		}
		if m.found {
			return m.best, nil
		}
	}
	return nil, nil
}

func (m *Matcher) prepare(pieces []Piece, text, folded string) {
	m.pieces, m.text, m.folded, m.found = pieces, text, folded, false
	m.bounds = slices.Grow(m.bounds[:0], len(pieces)+1)[:len(pieces)+1]
	m.memory = slices.Grow(m.memory[:0], len(pieces))[:len(pieces)]
	referred := len(pieces) // the first piece that a later one refers back to
	for i := len(pieces) - 1; i >= 0; i-- {
		if back := pieces[i].Back; back > 0 {
			referred = min(referred, i-back)
		}
		m.memory[i].reset(0)
		m.memory[i].volatile = i >= referred
	}
}

// neededOnLine returns the longest literal that must be on the line where a
// match starts, so that the search can skip the other lines.
func (m *Matcher) neededOnLine() (needle string) {
	for _, p := range m.pieces {
		if len(p.Literal) > len(needle) {
			needle = p.Literal
		}
		if p.Expr != nil && p.Expr.multiline || strings.Contains(p.Literal, "\n") {
			break
		}
	}
	return needle
}

// try matches the pieces from i on at the given position, in every way.
func (m *Matcher) try(i, at int) {
	for ; i < len(m.pieces) && m.pieces[i].Expr == nil; i++ {
		m.bounds[i] = at
		want, in := m.pieces[i].Literal, m.folded
		if back := m.pieces[i].Back; back > 0 {
			want, in = m.text[m.bounds[i-back]:m.bounds[i-back+1]], m.text
		}
		if !strings.HasPrefix(in[at:], want) {
			return
		}
		at += len(want)
	}
	m.bounds[i] = at
	if i == len(m.pieces) {
		if !m.found || at > m.best[i] {
			m.best, m.found = append(m.best[:0], m.bounds...), true
		}
		return
	}
	bottom := len(m.ends)
	m.pushEnds(m.pieces[i].Expr, &m.memory[i], at)
	slices.Sort(m.ends[bottom:])
	for k := len(m.ends) - 1; k >= bottom && m.steps <= budget; k-- {
		m.try(i+1, m.ends[k])
	}
	m.ends = m.ends[:bottom]
}

// pushEnds adds to m.ends the untried positions where e, begun at the given one, can end.
func (m *Matcher) pushEnds(e *Expr, seen *memory, at int) {
	if first := &e.states[e.start]; first.op == opByte && (at == len(m.text) || !first.set.has(m.text[at])) {
		return
	}
	cost := 0
	if start := m.bounds[0]; seen.volatile {
		seen.reset(at)
		cost = 1
	} else if seen.last < start {
		seen.reset(start)
	}
	threads := append(m.threads[:0], thread{e.start, at})
	for len(threads) > 0 {
		t := threads[len(threads)-1]
		threads = threads[:len(threads)-1]
		for alive := true; alive && seen.visit(t, len(e.states)); m.steps += cost {
			s := &e.states[t.state]
			switch s.op {
			case opAccept:
				m.ends, alive = append(m.ends, t.at), false
			case opByte:
				alive = t.at < len(m.text) && s.set.has(m.text[t.at])
				t.at++
			case opAnchor:
				alive = s.anchor.holds(m.text, t.at)
			case opFork:
				threads = append(threads, thread{s.other, t.at})
			}
			t.state = s.next
		}
	}
	m.threads = threads
}
