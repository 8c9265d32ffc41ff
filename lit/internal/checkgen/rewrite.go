// Package checkgen writes the CHECK lines of a test from the IR that it produces.
// It reads IR only as lines and tokens, so any LLVM-compatible tool can be tested.
package checkgen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An Output is the text that one call of FileCheck receives.
type Output struct {
	Prefixes []string
	Text     string
}

// A run is an output cut into the checks of each function.
type run struct {
	prefixes  []string
	functions map[string][]check
}

const quotedOrPlainName = `(?:"[^"]*"|[-\w$.]+)`

var (
	header       = regexp.MustCompile(`^\s*define\b[^@]*(@` + quotedOrPlainName + `)\s*\(`)
	functionName = regexp.MustCompile(`@` + quotedOrPlainName)
	directive    = regexp.MustCompile(`^\s*;+\s*([-\w]+?)(-NEXT|-SAME|-EMPTY|-NOT|-DAG|-LABEL|-COUNT-\d+)?(?:\{LITERAL\})?:`)
)

// Rewrite returns the test with fresh checks at the top of each function. It
// drops the old ones inside a function, and those that start elsewhere with its
// LABEL or its "define". The prefixes of outputs that are not IR are left alone.
func Rewrite(test string, outputs []Output) (string, error) {
	w := newRewriter(outputs)
	if len(w.prefixes) == 0 {
		return test, nil
	}
	lines := slices.Collect(strings.Lines(test))
	for _, line := range lines {
		if match := header.FindStringSubmatch(line); match != nil {
			if w.defined[match[1]] {
				return "", fmt.Errorf("%s is defined twice", match[1])
			}
			w.defined[match[1]] = true
		}
	}
	for len(lines) > 0 {
		n := 1
		if match := header.FindStringSubmatch(lines[0]); match != nil {
			var opening int
			opening, n = extent(lines)
			if err := w.writeFunction(match[1], lines[:opening], lines[opening:n]); err != nil {
				return "", err
			}
		} else if w.labelsFunction(lines[0]) {
			for n < len(lines) && w.isStale(lines[n], true) {
				n++
			}
		} else {
			w.out.WriteString(lines[0])
		}
		lines = lines[n:]
	}
	return w.out.String(), nil
}

type rewriter struct {
	runs     []run
	prefixes []string // those that only ever check IR
	defined  map[string]bool
	out      strings.Builder
}

func newRewriter(outputs []Output) *rewriter {
	w := &rewriter{defined: map[string]bool{}}
	var foreign []string
	for _, output := range outputs {
		r := run{output.Prefixes, functionChecks(output.Text)}
		if len(r.functions) == 0 && !strings.HasPrefix(output.Text, "; ModuleID") {
			foreign = append(foreign, r.prefixes...)
			continue
		}
		w.runs = append(w.runs, r)
		w.prefixes = append(w.prefixes, r.prefixes...)
	}
	w.prefixes = slices.DeleteFunc(w.prefixes, func(prefix string) bool { return slices.Contains(foreign, prefix) })
	return w
}

// extent counts the lines of the function that lines begin with: up to the one
// that opens its body, and up to the one that closes it.
func extent(lines []string) (opening, all int) {
	depth := 0
	for i, line := range lines {
		code := strings.TrimSpace(withoutComment(line))
		for _, token := range tokenize(code) {
			if token == "{" {
				depth++
			} else if token == "}" {
				depth--
			}
		}
		if opening == 0 && depth > 0 {
			opening = i + 1
		}
		if depth <= 0 && strings.HasSuffix(code, "}") {
			if opening == 0 { // all on one line
				opening = i + 1
			}
			return opening, i + 1
		}
	}
	return max(opening, 1), len(lines)
}

// isStale reports whether a line is a check to drop, or the lone ";" after one.
func (w *rewriter) isStale(line string, afterStale bool) bool {
	if match := directive.FindStringSubmatch(line); match != nil {
		return slices.Contains(w.prefixes, match[1])
	}
	return afterStale && strings.TrimSpace(line) == ";"
}

func (w *rewriter) labelsFunction(line string) bool {
	opens := strings.Contains(line, "-LABEL") || strings.Contains(line, "define")
	return opens && w.isStale(line, false) && w.defined[functionName.FindString(line)]
}

func (w *rewriter) writeFunction(name string, head, body []string) error {
	newline := "\n"
	if strings.HasSuffix(head[0], "\r\n") {
		newline = "\r\n"
	}
	w.out.WriteString(strings.Join(head, ""))
	if !strings.HasSuffix(head[len(head)-1], "\n") {
		w.out.WriteString(newline)
	}
	covered := make([]bool, len(w.runs))
	for i, r := range w.runs {
		checks := r.functions[name]
		if covered[i] || checks == nil || !slices.ContainsFunc(r.prefixes, w.owns) {
			continue
		}
		at := slices.IndexFunc(r.prefixes, func(prefix string) bool { return w.claim(prefix, name, checks, covered) })
		if at < 0 {
			return fmt.Errorf("RUN lines that share the prefix %s give different code for %s; give each a prefix of its own", strings.Join(r.prefixes, ","), name)
		}
		for _, c := range checks {
			w.out.WriteString(c.line(r.prefixes[at]) + newline)
		}
		w.out.WriteString(";" + newline)
	}
	stale := false
	for _, line := range body {
		if stale = w.isStale(line, stale); !stale {
			w.out.WriteString(line)
		}
	}
	return nil
}

func (w *rewriter) owns(prefix string) bool { return slices.Contains(w.prefixes, prefix) }

// claim marks the runs that use a prefix as covered, provided that none is yet
// and that all of them want these checks for the function.
func (w *rewriter) claim(prefix, name string, checks []check, covered []bool) bool {
	var users []int
	for i, r := range w.runs {
		if slices.Contains(r.prefixes, prefix) {
			if covered[i] || !w.owns(prefix) || !slices.Equal(r.functions[name], checks) {
				return false
			}
			users = append(users, i)
		}
	}
	for _, i := range users {
		covered[i] = true
	}
	return true
}
