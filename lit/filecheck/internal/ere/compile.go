package ere

import (
	"fmt"
	"strings"
)

// maxStates bounds what nested repetition counts may expand to.
const maxStates = 1 << 16

type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c>>6]>>(c&63)&1 != 0 }

func (s *byteSet) addRange(first, last byte) {
	for c := int(first); c <= int(last); c++ {
		s[c>>6] |= 1 << (c & 63)
	}
}

// negated returns the bytes that are neither in s nor a newline.
func (s byteSet) negated() byteSet {
	s.addRange('\n', '\n')
	return byteSet{^s[0], ^s[1], ^s[2], ^s[3]}
}

type anchor uint8

const (
	lineStart anchor = iota
	lineEnd
	wordStart
	wordEnd
)

func (a anchor) holds(text string, at int) bool {
	switch a {
	case lineStart:
		return at == 0 || text[at-1] == '\n'
	case lineEnd:
		return at == len(text) || text[at] == '\n'
	}
	before, after := at > 0 && isWord(text[at-1]), at < len(text) && isWord(text[at])
	return before != after && after == (a == wordStart)
}

func isWord(c byte) bool { return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

type opcode uint8

const (
	opAccept opcode = iota
	opByte          // consume a byte of set
	opAnchor        // go on if anchor holds
	opFork          // go on at both next and other
)

type state struct {
	op          opcode
	anchor      anchor
	next, other int
	set         byteSet
}

// An Expr is a regular expression as a Thompson automaton. It is immutable.
type Expr struct {
	states    []state
	start     int
	multiline bool // it can consume a newline
}

// Compile parses a POSIX extended regular expression. "." and negated brackets
// do not match a newline; "^" and "$" match around one.
func Compile(source string, ignoreCase bool) (*Expr, error) {
	p := parser{rest: source, ignoreCase: ignoreCase}
	tree, err := p.choice()
	if err != nil {
		return nil, err
	}
	if tree.size() > maxStates {
		return nil, fmt.Errorf("expression expands to more than %d states", maxStates)
	}
	e := new(Expr)
	e.start = e.emit(tree, e.add(state{op: opAccept}))
	return e, nil
}

// size bounds the states that n needs, and saturates just above maxStates.
func (n *node) size() int {
	size := 1
	for _, sub := range n.subs {
		size = min(size+sub.size(), maxStates+1)
	}
	if n.kind == nodeRepeat {
		size *= max(n.min+1, n.max)
	}
	return min(size, maxStates+1)
}

func (e *Expr) add(s state) int {
	e.states = append(e.states, s)
	return len(e.states) - 1
}

// emit adds states that match n and go on at next, and returns the first.
func (e *Expr) emit(n *node, next int) int {
	switch n.kind {
	case nodeSet:
		e.multiline = e.multiline || n.set.has('\n')
		return e.add(state{op: opByte, set: n.set, next: next})
	case nodeAnchor:
		return e.add(state{op: opAnchor, anchor: n.anchor, next: next})
	case nodeConcat:
		for i := len(n.subs) - 1; i >= 0; i-- {
			next = e.emit(n.subs[i], next)
		}
		return next
	case nodeChoice:
		first := e.emit(n.subs[0], next)
		for _, sub := range n.subs[1:] {
			first = e.add(state{op: opFork, next: first, other: e.emit(sub, next)})
		}
		return first
	}
	first := next
	if n.max == unbounded {
		first = e.add(state{op: opFork, other: next})
		body := e.emit(n.subs[0], first)
		e.states[first].next = body
	}
	for range n.max - n.min {
		first = e.add(state{op: opFork, next: e.emit(n.subs[0], first), other: next})
	}
	for range n.min {
		first = e.emit(n.subs[0], first)
	}
	return first
}

// Lower returns s with its ASCII letters in lower case, and so of equal length.
func Lower(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for _, c := range []byte(s) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		b.WriteByte(c)
	}
	return b.String()
}
