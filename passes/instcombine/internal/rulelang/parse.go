package rulelang

import (
	"errors"
	"fmt"
	"go/parser"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/ir"
)

// Load reads the *.rules files of a folder, in the order of their names, which with the order
// within each file is the order in which rules are tried. It reports every faulty rule.
func Load(folder fs.FS) ([]*Rule, error) {
	files, err := fs.Glob(folder, "*.rules")
	if err != nil {
		return nil, err
	}
	var statements []statement
	for _, file := range files {
		text, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		statements = append(statements, split(file, string(text))...)
	}
	l := loader{scope: exprScope{macros: map[string]macro{}}, names: map[string]bool{}}
	for _, isMacro := range []bool{true, false} {
		for _, s := range statements {
			if strings.HasPrefix(s.text, "let ") == isMacro {
				l.read(s)
			}
		}
	}
	return l.rules, errors.Join(l.faults...)
}

// A statement is a line with the indented ones after it.
type statement struct{ place, text string }

func split(file, text string) (statements []statement) {
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Join(strings.Fields(line), " ")
		switch {
		case words == "":
		case (line[0] == ' ' || line[0] == '\t') && len(statements) > 0:
			statements[len(statements)-1].text += " " + words
		default:
			statements = append(statements, statement{fmt.Sprintf("%s:%d", file, i+1), words})
		}
	}
	return statements
}

type loader struct {
	scope  exprScope
	rules  []*Rule
	names  map[string]bool
	faults []error
}

var (
	macroSyntax = regexp.MustCompile(`^let (\w+)(?:\(([\w, ]*)\))? = (.*)$`)
	ruleSyntax  = regexp.MustCompile(`^([a-z0-9-]+): (.*?) => (.*?)(?: if (.*?))?((?: for [A-Z0-9/]+ in .*)?)$`)
	loopSyntax  = regexp.MustCompile(`^([A-Z0-9/]+) in (.*)$`)
	tokenSyntax = regexp.MustCompile(`[a-z]*\??\{[^}]*\}|[()]|[^\s()]+`)
)

func (l *loader) read(s statement) {
	defer func() {
		if recovered := recover(); recovered != nil {
			fault, ok := recovered.(ruleError)
			if !ok {
				panic(recovered)
			}
			l.faults = append(l.faults, fmt.Errorf("%s: %s", s.place, fault))
		}
	}()
	if parts := macroSyntax.FindStringSubmatch(s.text); parts != nil {
		body, err := parser.ParseExpr(parts[3])
		if _, taken := l.scope.macros[parts[1]]; err != nil || taken {
			fail("%s is malformed or defined twice", parts[1])
		}
		l.scope.macros[parts[1]] = macro{strings.Fields(strings.ReplaceAll(parts[2], ",", " ")), body}
		return
	}
	parts := ruleSyntax.FindStringSubmatch(s.text)
	if parts == nil {
		fail("expected NAME: PATTERN => RESULT [if CONDITION] [for VARIABLE in CHOICES]")
	}
	l.expand(s.place, [4]string(parts[1:5]), strings.Split(parts[5], " for ")[1:])
}

// expand adds a rule for each choice of the loops. parts are the name, pattern, result and condition.
func (l *loader) expand(place string, parts [4]string, loops []string) {
	if len(loops) == 0 {
		l.add(place, parts)
		return
	}
	loop := loopSyntax.FindStringSubmatch(loops[0])
	if loop == nil {
		fail("expected: for VARIABLE in CHOICES")
	}
	variables := strings.Split(loop[1], "/")
	for choice := range strings.FieldsSeq(loop[2]) {
		words, chosen := strings.Split(choice, "/"), parts
		requireArity("the loop", len(words), len(variables))
		chosen[0] += "/" + words[0]
		for i, variable := range variables {
			word := regexp.MustCompile(`\b` + variable + `\b`)
			for j := 1; j < len(chosen); j++ {
				chosen[j] = word.ReplaceAllLiteralString(chosen[j], words[i])
			}
		}
		l.expand(place, chosen, loops[1:])
	}
}

func (l *loader) add(place string, parts [4]string) {
	r := &Rule{Name: parts[0], Place: place, Text: parts[1] + " => " + parts[2], Pattern: l.tree(parts[1]), Result: l.tree(parts[2])}
	if parts[3] != "" {
		r.Text, r.Condition = r.Text+" if "+parts[3], l.scope.parse(parts[3])
	}
	if l.names[r.Name] {
		fail("there is another rule named %s", r.Name)
	}
	r.resolve()
	l.rules, l.names[r.Name] = append(l.rules, r), true
}

func (l *loader) tree(source string) *Node {
	p := treeParser{tokens: tokenSyntax.FindAllString(source, -1), scope: &l.scope}
	n := p.node()
	if len(p.tokens) > 0 {
		fail("unexpected %q", p.tokens[0])
	}
	return n
}

type treeParser struct {
	tokens []string
	scope  *exprScope
}

func (p *treeParser) peek() string {
	if len(p.tokens) == 0 {
		fail("a pattern or result ends too soon")
	}
	return p.tokens[0]
}

func (p *treeParser) next() string {
	token := p.peek()
	p.tokens = p.tokens[1:]
	return token
}

func (p *treeParser) node() *Node {
	token := p.next()
	switch first := token[0]; {
	case token == "(":
		return p.operation()
	case strings.HasSuffix(token, "@"):
		n := p.node()
		n.Name = strings.TrimSuffix(token, "@")
		return n
	case token == "true" || token == "false":
		return boolLiteral(token == "true")
	case strings.Contains(token, "{"):
		return &Node{Kind: Computed, Expr: p.expr(token)}
	case first == '-' || first >= '0' && first <= '9':
		if x, err := strconv.ParseFloat(token, 64); err == nil && strings.Contains(token, ".") {
			return &Node{Kind: FloatLiteral, Float: x}
		}
		return &Node{Kind: Computed, Expr: p.expr(token)}
	case first == 'C':
		return &Node{Kind: Constant, Name: token}
	case first == 'K':
		return &Node{Kind: AnyConstant, Name: token}
	case first < 'a' || first > 'z':
		fail("unexpected %q", token)
	}
	return &Node{Kind: Variable, Name: token}
}

func (p *treeParser) expr(token string) *Expr { return p.scope.parse(strings.Trim(token, "{}")) }

func number(n int64) *Node {
	return &Node{Kind: Computed, Expr: &Expr{Kind: Number, Sort: IntSort, Number: n}}
}

func boolLiteral(value bool) *Node {
	n := number(0)
	if n.Expr.Class = (&Class{Domain: Bools}); value {
		n.Expr.Number = 1
	}
	return n
}

func (p *treeParser) operation() *Node {
	n := &Node{Kind: Operation}
	name := p.next()
	name, n.OneUse = strings.CutSuffix(name, "!")
	name, n.typedAs, _ = strings.Cut(name, ":")
	for p.flag(n) {
	}
	switch name {
	case "not":
		n.Op, n.Args = lookupOperator("xor"), []*Node{p.node(), number(-1)}
	case "neg":
		n.Op, n.Args = lookupOperator("sub"), []*Node{number(0), p.node()}
	default:
		if n.Op = lookupOperator(name); n.Op == nil {
			fail("unknown operation %s", name)
		}
		if n.Op.Opcode.IsCompare() {
			n.Expr = p.predicate(n.Op.Opcode)
		}
	}
	for p.peek() != ")" {
		n.Args = append(n.Args, p.node())
	}
	p.next()
	requireArity(name, len(n.Args), len(n.Op.Signature)-1)
	return n
}

func (p *treeParser) predicate(op ir.Opcode) *Expr {
	token := p.next()
	if predicate, ok := ir.ParsePredicate(op, token); ok {
		return &Expr{Kind: Keyword, Sort: PredicateSort, Name: token, Predicate: predicate}
	}
	e := p.expr(token)
	if e.Sort != PredicateSort {
		fail("%s is not a predicate", token)
	}
	return e
}

// flag reads nsw, nsw?, nsw{condition} or nsw?{condition}, if one is next.
func (p *treeParser) flag(n *Node) bool {
	word, condition, conditional := strings.Cut(p.peek(), "{")
	word, kept := strings.CutSuffix(word, "?")
	flag, ok := ir.ParseFlag(word)
	if !ok {
		return false
	}
	p.next()
	switch {
	case conditional:
		n.Maybe = append(n.Maybe, MaybeFlag{flag, kept, p.expr(condition)})
	case kept:
		n.Maybe = append(n.Maybe, MaybeFlag{Flag: flag, Kept: true})
	default:
		n.Flags |= flag
	}
	return true
}
