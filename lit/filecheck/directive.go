package filecheck

import (
	"slices"
	"strconv"
	"strings"
)

// A kind is a directive's suffix.
type kind string

const (
	kindPlain kind = ""
	kindNext  kind = "NEXT"
	kindSame  kind = "SAME"
	kindEmpty kind = "EMPTY"
	kindNot   kind = "NOT"
	kindDAG   kind = "DAG"
	kindLabel kind = "LABEL"
)

func suffixes() []kind { return []kind{kindNext, kindSame, kindEmpty, kindNot, kindDAG, kindLabel} }

// A directive is one CHECK line.
type directive struct {
	kind    kind
	literal bool
	count   int
	name    string // as written, such as CHECK-COUNT-2
	text    cursor // the pattern
	line    int    // the value of @LINE; 0 outside the check file
	pieces  []piece
}

// parseHead reads what stands between a prefix and its pattern, such as
// "-NEXT{LITERAL}:". It reports false if that does not make a directive.
func (d *directive) parseHead(c *cursor, prefix string) (bool, error) {
	start := *c
	c.take(len(prefix))
	underscore := c.has("_")
	d.count = 1
	if c.eat("-") || c.eat("_") {
		if ok, err := d.parseSuffix(c); !ok {
			return false, err
		}
	}
	d.name = start.rest[:c.at-start.at]
	if c.eat("{") {
		for more := true; more; more = c.eat(",") {
			c.skipBlanks()
			if !c.eat("LITERAL") {
				return false, nil
			}
			c.skipBlanks()
		}
		if d.literal = c.eat("}"); !d.literal {
			return false, nil
		}
	}
	if !c.eat(":") {
		return false, nil
	}
	if underscore {
		return false, start.errorf("'%s:' is misspelled; write '%s-%s:'", d.name, prefix, d.name[len(prefix)+1:])
	}
	return true, nil
}

func (d *directive) parseSuffix(c *cursor) (bool, error) {
	start := *c
	if c.eat("COUNT-") {
		count, err := strconv.ParseInt(c.takeWhile(isDigit), 10, 32)
		if err != nil || count == 0 || !c.has(":") && !c.has("{") {
			return false, start.errorf("COUNT needs a positive number and a colon, as in COUNT-3:")
		}
		d.count = int(count)
		return true, nil
	}
	word := c.takeWhile(isPrefixByte)
	other, negated := strings.CutPrefix(word, "NOT-")
	if !negated {
		other, negated = strings.CutSuffix(word, "-NOT")
	}
	if negated && c.has(":") && slices.Contains([]kind{kindNext, kindSame, kindEmpty, kindDAG}, kind(other)) {
		return false, start.errorf("NOT cannot be combined with %s", other)
	}
	d.kind = kind(word)
	return slices.Contains(suffixes(), d.kind), nil
}

// A prefixScanner finds the occurrences of several prefixes in one pass each.
type prefixScanner struct {
	text     string
	prefixes []string // longest first
	next     []int    // where each occurs next, or len(text)
}

func newPrefixScanner(text string, prefixes []string) *prefixScanner {
	s := &prefixScanner{text: text, prefixes: slices.Clone(prefixes), next: slices.Repeat([]int{-1}, len(prefixes))}
	slices.SortStableFunc(s.prefixes, func(a, b string) int { return len(b) - len(a) })
	return s
}

// find returns the longest of the prefixes that occur first from an offset on, or "".
func (s *prefixScanner) find(from int) (prefix string, at int) {
	at = len(s.text)
	for i, candidate := range s.prefixes {
		if s.next[i] < from {
			s.next[i] = len(s.text)
			if n := strings.Index(s.text[from:], candidate); n >= 0 {
				s.next[i] = from + n
			}
		}
		if s.next[i] < at {
			prefix, at = candidate, s.next[i]
		}
	}
	return prefix, at
}
