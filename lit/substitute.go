package lit

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/internal/shellword"
)

// Limits on one RUN line, against definitions that multiply each other.
const (
	maxExpansions = 10_000
	maxLineLength = 1 << 24
)

// An expander replaces the substitutions in the RUN lines of one test.
type expander struct {
	macros   map[string]string // shell code, which is expanded in turn
	values   map[string]string // text, which is quoted to stay text
	features []string

	out        strings.Builder
	quote      byte // the quotation mark that is open at the end of out, or 0
	escaped    bool // out ends in a backslash that escapes the next byte
	active     []string
	expansions int
}

func newExpander(test Test, dir string, features []string) *expander {
	base := filepath.Base(test.Path)
	values := map[string]string{
		"%%":          "%",
		"%basename_t": base,
		"%{pathsep}":  string(filepath.ListSeparator),
		"%{fs-sep}":   string(filepath.Separator),
	}
	for letter, path := range map[string]string{
		"s": test.Path,
		"S": filepath.Dir(test.Path),
		"p": filepath.Dir(test.Path),
		"t": filepath.Join(dir, base+".tmp"),
		"T": dir,
	} {
		values["%"+letter] = path
		values["%/"+letter] = filepath.ToSlash(path)
	}
	return &expander{macros: merged(test.config.Substitutions, nil), values: values, features: features}
}

func (e *expander) define(name, text string, again bool) error {
	switch _, defined := e.macros[name]; {
	case defined && !again:
		return fmt.Errorf("%s is already defined; change it with REDEFINE", name)
	case again && !defined:
		return fmt.Errorf("%s is not defined yet", name)
	}
	e.macros[name] = text
	return nil
}

func (e *expander) expand(text string) (string, error) {
	e.out.Reset()
	e.quote, e.escaped, e.expansions = 0, false, 0
	err := e.write(text)
	return e.out.String(), err
}

func (e *expander) write(text string) (err error) {
	if e.expansions++; e.expansions > maxExpansions || e.out.Len() > maxLineLength {
		return fmt.Errorf("the line needs more than %d substitutions or %d bytes", maxExpansions, maxLineLength)
	}
	for err == nil {
		i := strings.IndexByte(text, '%')
		if i < 0 {
			e.writeCode(text)
			return nil
		}
		e.writeCode(text[:i])
		text, err = e.writeSubstitution(text[i:])
	}
	return err
}

// writeSubstitution replaces what text begins with, and returns the rest.
func (e *expander) writeSubstitution(text string) (rest string, err error) {
	if rest, ok := strings.CutPrefix(text, "%if "); ok {
		return e.writeConditional(rest)
	}
	macro, value := longestPrefix(e.macros, text), longestPrefix(e.values, text)
	switch {
	case macro == "" && value == "":
		e.writeCode("%")
		return text[1:], nil
	case len(value) > len(macro):
		e.writeText(e.values[value])
		return text[len(value):], nil
	case slices.Contains(e.active, macro):
		return "", fmt.Errorf("%s is defined in terms of itself", macro)
	}
	e.active = append(e.active, macro)
	err = e.write(e.macros[macro])
	e.active = e.active[:len(e.active)-1]
	return text[len(macro):], err
}

func longestPrefix(table map[string]string, text string) (longest string) {
	for name := range table {
		if len(name) > len(longest) && strings.HasPrefix(text, name) {
			longest = name
		}
	}
	return longest
}

// writeConditional handles what follows "%if ": CONDITION %{ … %} [%else %{ … %}].
func (e *expander) writeConditional(text string) (rest string, err error) {
	test, rest, _ := strings.Cut(text, "%{")
	c, err := parseCondition(test)
	if err != nil {
		return "", fmt.Errorf("in %%if: %w", err)
	}
	var otherwise string
	then, rest, ok := cutBranch(rest)
	if after, hasElse := strings.CutPrefix(strings.TrimSpace(rest), "%else"); ok && hasElse {
		if after, ok = strings.CutPrefix(strings.TrimSpace(after), "%{"); ok {
			otherwise, rest, ok = cutBranch(after)
		}
	}
	switch {
	case !ok:
		return "", errors.New("each branch of %if must stand between %{ and %}")
	case c.holds(e.features):
		return rest, e.write(then)
	}
	return rest, e.write(otherwise)
}

// cutBranch cuts text at the "%}" that closes a branch, past any nested ones.
func cutBranch(text string) (branch, rest string, ok bool) {
	for i, depth := 0, 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case strings.HasPrefix(rest, "%%"):
			i++
		case strings.HasPrefix(rest, "%if ") || strings.HasPrefix(rest, "%else"):
			depth++
		case strings.HasPrefix(rest, "%}"):
			if depth--; depth < 0 {
				return text[:i], rest[len("%}"):], true
			}
		}
	}
	return "", "", false
}

// writeCode appends shell code, and follows its quoting.
func (e *expander) writeCode(code string) {
	e.out.WriteString(code)
	for _, c := range []byte(code) {
		switch {
		case e.escaped:
			e.escaped = false
		case c == '\\':
			e.escaped = e.quote != '\''
		case e.quote == 0 && (c == '\'' || c == '"'):
			e.quote = c
		case c == e.quote:
			e.quote = 0
		}
	}
}

// writeText appends text so that the shell takes it literally where it stands.
func (e *expander) writeText(text string) {
	switch quoted := shellword.Quote(text); {
	case quoted == text:
		e.writeCode(text)
	case e.quote == 0:
		e.writeCode(quoted)
	default:
		mark := string(e.quote)
		e.writeCode(mark + quoted + mark)
	}
}
