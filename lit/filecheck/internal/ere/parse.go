// Package ere matches sequences of literals, POSIX extended regular expressions
// and back-references against bytes.
//
// Package regexp cannot serve: it has no back-references, reads UTF-8, treats a
// backslash in brackets as an escape, and does not pick submatches as POSIX does.
package ere

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	maxRepeat = 255 // RE_DUP_MAX
	maxDepth  = 1000
	unbounded = -1
)

type nodeKind uint8

const (
	nodeSet nodeKind = iota
	nodeAnchor
	nodeConcat
	nodeChoice
	nodeRepeat
)

// A node is a parsed expression.
type node struct {
	kind     nodeKind
	set      byteSet
	anchor   anchor
	subs     []*node
	min, max int
}

type parser struct {
	rest       string
	ignoreCase bool
	depth      int
}

func (p *parser) eat(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *parser) next() byte {
	c := p.rest[0]
	p.rest = p.rest[1:]
	return c
}

func (p *parser) choice() (*node, error) {
	choice := &node{kind: nodeChoice}
	for {
		branch := &node{kind: nodeConcat}
		for p.rest != "" && p.rest[0] != '|' && (p.rest[0] != ')' || p.depth == 0) {
			n, err := p.repeated()
			if err != nil {
				return nil, err
			}
			branch.subs = append(branch.subs, n)
		}
		if len(branch.subs) == 0 {
			return nil, errors.New("empty expression or alternative")
		}
		choice.subs = append(choice.subs, branch)
		if !p.eat("|") {
			return choice, nil
		}
	}
}

func (p *parser) atRepeat() bool {
	return p.rest != "" && (strings.IndexByte("*+?", p.rest[0]) >= 0 ||
		len(p.rest) > 1 && p.rest[0] == '{' && isDigit(p.rest[1]))
}

// repeated parses an atom and the one repetition that may follow it.
func (p *parser) repeated() (*node, error) {
	if p.atRepeat() {
		return nil, fmt.Errorf("nothing for '%c' to repeat", p.rest[0])
	}
	caret := p.rest[0] == '^'
	atom, err := p.atom()
	if err != nil || caret || !p.atRepeat() {
		return atom, err
	}
	n := &node{kind: nodeRepeat, subs: []*node{atom}, max: unbounded}
	switch p.next() {
	case '+':
		n.min = 1
	case '?':
		n.max = 1
	case '{':
		err = p.bounds(n)
	}
	return n, err
}

func (p *parser) bounds(n *node) error {
	body, rest, closed := strings.Cut(p.rest, "}")
	if !closed {
		return errors.New("missing '}'")
	}
	p.rest = rest
	low, high, isRange := strings.Cut(body, ",")
	open := isRange && high == ""
	if !isRange || open {
		high = low
	}
	from, errFrom := strconv.ParseUint(low, 10, 8)
	to, errTo := strconv.ParseUint(high, 10, 8)
	if errFrom != nil || errTo != nil || from > to {
		return fmt.Errorf("repetition {%s} needs ascending counts of at most %d", body, maxRepeat)
	}
	n.min = int(from)
	if !open {
		n.max = int(to)
	}
	return nil
}

func (p *parser) atom() (*node, error) {
	switch {
	case p.eat("[[:<:]]"):
		return &node{kind: nodeAnchor, anchor: wordStart}, nil
	case p.eat("[[:>:]]"):
		return &node{kind: nodeAnchor, anchor: wordEnd}, nil
	}
	var set byteSet
	c := p.next()
	switch c {
	case '(':
		return p.group()
	case ')':
		return nil, errors.New("unmatched ')'")
	case '^':
		return &node{kind: nodeAnchor, anchor: lineStart}, nil
	case '$':
		return &node{kind: nodeAnchor, anchor: lineEnd}, nil
	case '.':
		return &node{set: set.negated()}, nil
	case '[':
		return p.bracket()
	case '\\':
		if p.rest == "" {
			return nil, errors.New("trailing backslash")
		}
		if c = p.next(); '1' <= c && c <= '9' {
			return nil, fmt.Errorf(`back-reference \%c is not supported; define and use a variable`, c)
		}
	}
	set.addRange(c, c)
	return &node{set: p.folded(set)}, nil
}

func (p *parser) group() (*node, error) {
	if p.eat(")") {
		return &node{kind: nodeConcat}, nil
	}
	if p.depth++; p.depth > maxDepth {
		return nil, fmt.Errorf("parentheses nest more than %d deep", maxDepth)
	}
	n, err := p.choice()
	p.depth--
	if err == nil && !p.eat(")") {
		err = errors.New("missing ')'")
	}
	return n, err
}

// bracket parses what follows "[". A backslash is an ordinary member here.
func (p *parser) bracket() (*node, error) {
	var set byteSet
	negate := p.eat("^")
	if p.eat("]") {
		set.addRange(']', ']')
	} else if p.eat("-") {
		set.addRange('-', '-')
	}
	for !p.eat("]") {
		if err := p.member(&set); err != nil {
			return nil, err
		}
	}
	set = p.folded(set)
	if negate {
		set = set.negated()
	}
	return &node{set: set}, nil
}

func (p *parser) member(set *byteSet) error {
	if p.eat("[:") {
		name, rest, _ := strings.Cut(p.rest, ":]")
		ranges := classRanges(name)
		if ranges == "" {
			return errors.New("unknown character class")
		}
		for ; ranges != ""; ranges = ranges[2:] {
			set.addRange(ranges[0], ranges[1])
		}
		p.rest = rest
		return nil
	}
	if strings.HasPrefix(p.rest, "-") && !strings.HasPrefix(p.rest, "-]") {
		return errors.New("'-' must come first or last in brackets")
	}
	low, err := p.symbol()
	high := low
	if err == nil && !strings.HasPrefix(p.rest, "-]") && p.eat("-") {
		high, err = p.symbol()
	}
	if err == nil && low > high {
		err = errors.New("character range is backwards")
	}
	set.addRange(low, high)
	return err
}

// symbol parses one byte in brackets: itself, [.c.] or [=c=].
func (p *parser) symbol() (byte, error) {
	if p.rest == "" {
		return 0, errors.New("missing ']'")
	}
	for _, mark := range []string{".", "="} {
		if p.eat("[" + mark) {
			name, rest, closed := strings.Cut(p.rest, mark+"]")
			if !closed || len(name) != 1 {
				return 0, errors.New("a collating element must be one character")
			}
			p.rest = rest
			return name[0], nil
		}
	}
	return p.next(), nil
}

func (p *parser) folded(set byteSet) byteSet {
	if p.ignoreCase {
		for lower := byte('a'); lower <= 'z'; lower++ {
			if upper := lower - 'a' + 'A'; set.has(lower) || set.has(upper) {
				set.addRange(lower, lower)
				set.addRange(upper, upper)
			}
		}
	}
	return set
}

// classRanges returns a character class as pairs of first and last bytes.
func classRanges(name string) string {
	return map[string]string{
		"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x01\x1f\x7f\x7f",
		"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
		"punct": "!/:@[`{~", "space": "\t\r  ", "upper": "AZ", "xdigit": "09AFaf",
	}[name]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
