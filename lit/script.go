package lit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/lit/internal/shell"
)

const (
	keyRun         = "RUN:"
	keyDefine      = "DEFINE:"
	keyRedefine    = "REDEFINE:"
	keyRequires    = "REQUIRES:"
	keyUnsupported = "UNSUPPORTED:"
	keyXFail       = "XFAIL:"
	keyEnd         = "END."
)

// A script is what a test file says to lit.
type script struct {
	name                              string
	steps                             []statement // RUN, DEFINE and REDEFINE
	requires, excludes, expectFailure []condition
}

// A statement is a keyword and its text, with continued lines joined.
type statement struct {
	keyword, text string
	line          int
}

// A runLine is a RUN statement that is ready to run.
type runLine struct {
	number int
	code   shell.Code
}

func parseScript(name, text string) (*script, error) {
	s := &script{name: name}
	var open *statement // the one that ended in a backslash
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		number++
		keyword, rest := cutKeyword(line)
		if keyword == keyEnd && rest == "" {
			break
		} else if keyword == keyEnd || keyword == "" {
			continue
		}
		if open == nil {
			open = &statement{keyword: keyword, line: number}
		} else if open.keyword != keyword {
			break
		}
		part, continued := strings.CutSuffix(expandLineNumbers(rest, number), `\`)
		open.text = strings.TrimSpace(open.text + " " + part)
		if !continued {
			if err := s.add(*open); err != nil {
				return nil, s.locate(*open, err)
			}
			open = nil
		}
	}
	if open != nil {
		return nil, s.locate(*open, fmt.Errorf("the line ends in a backslash, but no %s line continues it", open.keyword))
	}
	if !slices.ContainsFunc(s.steps, func(st statement) bool { return st.keyword == keyRun && st.text != "" }) {
		return nil, fmt.Errorf("%s: the test has no RUN line", name)
	}
	return s, nil
}

// cutKeyword finds the first keyword, which as in LLVM may be anywhere on the line.
func cutKeyword(line string) (keyword, rest string) {
	first := len(line)
	for _, candidate := range [...]string{keyRun, keyDefine, keyRedefine, keyRequires, keyUnsupported, keyXFail, keyEnd} {
		if i := strings.Index(line, candidate); i >= 0 && i < first {
			first, keyword = i, candidate
		}
	}
	return keyword, strings.TrimSpace(line[first+len(keyword):])
}

var (
	lineNumber = regexp.MustCompile(`%%|%\(line *(?:([-+]) *([0-9]{1,9}))?\)`)
	definition = regexp.MustCompile(`^(%\{[_a-zA-Z][-_:0-9a-zA-Z]*\})\s*=\s*(.*)$`)
)

// expandLineNumbers replaces %(line), %(line+N) and %(line-N).
func expandLineNumbers(text string, line int) string {
	return lineNumber.ReplaceAllStringFunc(text, func(match string) string {
		if match == "%%" {
			return match
		}
		parts := lineNumber.FindStringSubmatch(match)
		offset, _ := strconv.Atoi(parts[1] + parts[2]) // 0 if there is none
		return strconv.Itoa(line + offset)
	})
}

func (s *script) locate(st statement, err error) error {
	return fmt.Errorf("%s:%d: malformed %s %w", s.name, st.line, st.keyword, err)
}

func (s *script) add(st statement) error {
	var list *[]condition
	switch st.keyword {
	case keyRequires:
		list = &s.requires
	case keyUnsupported:
		list = &s.excludes
	case keyXFail:
		list = &s.expectFailure
	default:
		s.steps = append(s.steps, st)
		return nil
	}
	for text := range strings.SplitSeq(st.text, ",") {
		text = strings.TrimSpace(text)
		if text == "*" && st.keyword == keyXFail {
			text = "true"
		}
		if text != "" {
			c, err := parseCondition(text)
			if err != nil {
				return err
			}
			*list = append(*list, c)
		}
	}
	return nil
}

// unsupported says why the test cannot run with these features, or returns "".
func (s *script) unsupported(features []string) string {
	if c, ok := firstThat(false, s.requires, features); ok {
		return "requires " + c.text
	}
	if c, ok := firstThat(true, s.excludes, features); ok {
		return "unsupported with " + c.text
	}
	return ""
}

func (s *script) missingCommands(commands map[string]shell.Command) (missing []string) {
	for _, c := range s.requires {
		if command, configured := commands[c.text]; configured && !command.Exists() {
			missing = append(missing, c.text)
		}
	}
	return missing
}

// expand substitutes and parses all the RUN lines, so that a malformed one is
// reported before any runs.
func (s *script) expand(e *expander) (lines []runLine, err error) {
	for _, st := range s.steps {
		if st.keyword == keyRun {
			line := runLine{number: st.line}
			var text string
			if text, err = e.expand(st.text); err == nil {
				line.code, err = shell.Parse(text)
			}
			lines = append(lines, line)
		} else if parts := definition.FindStringSubmatch(st.text); parts != nil {
			err = e.define(parts[1], parts[2], st.keyword == keyRedefine)
		} else {
			err = errors.New("expected %{name} = text")
		}
		if err != nil {
			return nil, s.locate(st, err)
		}
	}
	return lines, nil
}
