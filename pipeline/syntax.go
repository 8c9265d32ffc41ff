package pipeline

import (
	"fmt"
	"strings"
)

// maxDepth bounds the nesting of parentheses, of sequences and of needs.
const maxDepth = 100

var errTooDeep = fmt.Errorf("the pipeline is nested deeper than the limit of %d", maxDepth)

// An element is "name", "name<params>", or either with further elements in parentheses.
type element struct {
	text     string // without the parentheses
	children []element
	nests    bool
}

// split returns the name and what is between the angle brackets.
func (e element) split() (name, params string) {
	name, params, _ = strings.Cut(e.text, "<")
	return name, strings.TrimSuffix(params, ">")
}

type scanner struct{ rest string }

func scan(text string) ([]element, error) {
	s := &scanner{text}
	elements, err := s.list(0)
	if err == nil && s.rest != "" {
		err = s.expected("','")
	}
	return elements, err
}

func (s *scanner) list(depth int) (elements []element, err error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	if s.skipSpace(); s.rest == "" || s.rest[0] == ')' {
		return nil, nil
	}
	for more := true; more; more = s.accept(',') {
		var e element
		if e.text, err = s.word(); err != nil {
			return nil, err
		}
		if e.nests = s.accept('('); e.nests {
			if e.children, err = s.list(depth + 1); err != nil {
				return nil, err
			}
			if !s.accept(')') {
				return nil, s.expected("')'")
			}
		}
		elements = append(elements, e)
	}
	return elements, nil
}

func (s *scanner) word() (string, error) {
	end := strings.IndexAny(s.rest, ",()<># \t\r\n")
	if end < 0 {
		end = len(s.rest)
	}
	if end == 0 {
		return "", s.expected("the name of a pass")
	}
	for open := 0; end < len(s.rest) && (open > 0 || s.rest[end] == '<'); {
		switch s.rest[end] {
		case '<':
			open++
		case '>':
			open--
		}
		if end++; end == len(s.rest) && open > 0 {
			return "", fmt.Errorf("the '<' in '%.40s' is never closed", s.rest)
		}
	}
	word := s.rest[:end]
	s.rest = s.rest[end:]
	s.skipSpace()
	return word, nil
}

func (s *scanner) accept(punctuation byte) bool {
	if s.rest == "" || s.rest[0] != punctuation {
		return false
	}
	s.rest = s.rest[1:]
	s.skipSpace()
	return true
}

func (s *scanner) skipSpace() {
	for {
		if s.rest = strings.TrimLeft(s.rest, " \t\r\n"); !strings.HasPrefix(s.rest, "#") {
			return
		}
		_, s.rest, _ = strings.Cut(s.rest, "\n")
	}
}

func (s *scanner) expected(what string) error {
	if s.rest == "" {
		return fmt.Errorf("expected %s at the end of the pipeline", what)
	}
	return fmt.Errorf("expected %s before '%.40s' in the pipeline", what, s.rest)
}
