package checkgen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A check is a directive without its prefix.
type check struct{ suffix, pattern string }

func (c check) line(prefix string) string {
	return strings.TrimRight("; "+prefix+c.suffix+": "+c.pattern, " ")
}

var (
	token     = regexp.MustCompile(`[%@]` + quotedOrPlainName + `|[!#]\d+|"[^"]*"|[-\w$.]+|\s+|(?s:.)`)
	labelLine = regexp.MustCompile(`^(` + quotedOrPlainName + `):$`)
	notInName = regexp.MustCompile(`\W`)
)

func tokenize(line string) []string { return token.FindAllString(line, -1) }

func withoutComment(line string) string {
	quoted := false
	for i, c := range []byte(line) {
		if c == '"' {
			quoted = !quoted
		} else if c == ';' && !quoted {
			return line[:i]
		}
	}
	return line
}

// functionChecks returns, by name, the checks that match each function of a printed module.
func functionChecks(module string) map[string][]check {
	functions := map[string][]check{}
	for lines := slices.Collect(strings.Lines(module)); len(lines) > 0; {
		n := 1
		if match := header.FindStringSubmatch(lines[0]); match != nil {
			_, n = extent(lines)
			functions[match[1]] = generalize(match[0], lines[:n])
		}
		lines = lines[n:]
	}
	return functions
}

// A generalizer turns the names in one function into FileCheck variables.
type generalizer struct {
	values, labels map[string]bool   // by token, such as "%x"
	variables      map[string]string // by token, once defined
	taken          map[string]bool
}

// generalize returns the checks for a function whose first line begins with label.
func generalize(label string, lines []string) []check {
	g := &generalizer{map[string]bool{}, map[string]bool{}, map[string]string{}, map[string]bool{}}
	checks := []check{{"-LABEL", escape(strings.TrimSpace(label))}}
	signature := strings.TrimSpace(withoutComment(lines[0][len(label):]))
	g.declare(signature, lines[1:])
	checks = append(checks, check{"-SAME", g.pattern(signature)})
	for _, line := range lines[1:] {
		code := strings.TrimRight(withoutComment(line), " \t\r\n")
		switch match := labelLine.FindStringSubmatch(code); {
		case match != nil:
			checks = append(checks, check{"-NEXT", " " + g.variable("%"+match[1], "BB", ".*") + ":"})
		case strings.TrimSpace(line) == "":
			checks = append(checks, check{"-EMPTY", ""})
		case code == "":
			checks = append(checks, check{"-NEXT", " " + escape(strings.TrimRight(line, " \t\r\n"))})
		default:
			checks = append(checks, check{"-NEXT", " " + g.pattern(code)})
		}
	}
	return checks
}

// declare finds the function's own names, which tells them from those of types.
func (g *generalizer) declare(signature string, body []string) {
	depth, previous := 0, ""
	for _, t := range tokenize(signature) {
		if depth == 0 && (t == "," || t == ")") && strings.HasPrefix(previous, "%") {
			g.values[previous] = true
		}
		if len(t) == 1 {
			depth += strings.Count("([{<", t) - strings.Count(")]}>", t)
		}
		previous = t
	}
	for _, line := range body {
		code := strings.TrimSpace(withoutComment(line))
		if match := labelLine.FindStringSubmatch(code); match != nil {
			g.labels["%"+match[1]] = true
		} else if name, _, ok := strings.Cut(code, " = "); ok && name[0] == '%' {
			g.values[name] = true
		}
	}
}

func (g *generalizer) pattern(code string) string {
	var out, literal strings.Builder
	for _, t := range tokenize(code) {
		var sigil, variable string
		switch numbered := isNumber(t[1:]); {
		case g.values[t]:
			variable = g.variable(t, "TMP", "%.*")
		case g.labels[t] || numbered && t[0] == '%': // a numbered entry block has no label line
			sigil, variable = "%", g.variable(t, "BB", ".*")
		case numbered && t[0] == '!':
			sigil, variable = "!", g.variable(t, "META", "[0-9]+")
		case numbered && t[0] == '#':
			sigil, variable = "#", g.variable(t, "ATTR", "[0-9]+")
		default:
			literal.WriteString(t)
			continue
		}
		out.WriteString(escape(literal.String()) + sigil + variable)
		literal.Reset()
	}
	return out.String() + escape(literal.String())
}

// variable returns the use of a token's variable, or its definition the first
// time. A name that starts with a digit gets the stem before it.
func (g *generalizer) variable(token, stem, regex string) string {
	if name, ok := g.variables[token]; ok {
		return "[[" + name + "]]"
	}
	base := strings.ToUpper(notInName.ReplaceAllString(strings.Trim(token[1:], `"`), "_"))
	if base == "" || isNumber(base[:1]) {
		base = stem + base
	}
	// lit would take the definition of such a variable for one of its own lines.
	for _, keyword := range []string{"RUN", "DEFINE", "REQUIRES", "UNSUPPORTED", "XFAIL"} {
		if strings.HasSuffix(base, keyword) {
			base += "_"
		}
	}
	name := base
	for n := 2; g.taken[name]; n++ {
		name = fmt.Sprint(base, "_", n)
	}
	g.variables[token], g.taken[name] = name, true
	return "[[" + name + ":" + regex + "]]"
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// escape keeps FileCheck from reading "[[" and "{{" as its own syntax.
func escape(text string) string {
	var b strings.Builder
	for i, c := range []byte(text) {
		if (c == '[' || c == '{') && i+1 < len(text) && (text[i+1] == c || c == '{' && strings.HasPrefix(text[i+1:], "[[")) {
			b.WriteString(`{{\` + string(c) + `}}`)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}
