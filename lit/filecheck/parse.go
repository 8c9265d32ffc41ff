package filecheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/lit/filecheck/internal/ere"
)

// Checks is a parsed check file. It is immutable, and can match many inputs.
type Checks struct {
	options  Options
	steps    []step
	defined  variables // by Options.Defines
	warnings []Diagnostic
}

// A step is a positive directive and the DAG and NOT directives that lead up to it.
type step struct {
	before []*directive
	anchor *directive // nil for the end of the input
}

type parser struct {
	*Checks
	source   *source
	implicit []*directive // the NOT directives that begin every step
	pending  []*directive // the DAG and NOT directives since the last step
	comments []string
	strings  map[string]bool // the string variables defined so far
	numbers  map[string]numericVariable
	exprs    map[string]*ere.Expr
	pieces   []piece // scratch
}

// Parse reads a check file; name is for messages. Its error is a [Diagnostic].
func Parse(name, text string, options Options) (*Checks, error) {
	// With only implicit directives and no prefix asked for, the file may hold none.
	mayBeEmpty := len(options.Prefixes) == 0 && len(options.ImplicitNot) > 0
	if len(options.Prefixes) == 0 {
		options.Prefixes = []string{"CHECK"}
	}
	if len(options.CommentPrefixes) == 0 {
		options.CommentPrefixes = []string{"COM", "RUN"}
	}
	prefixes := slices.Concat(options.Prefixes, options.CommentPrefixes)
	if err := validatePrefixes(prefixes); err != nil {
		return nil, err
	}
	p := &parser{
		Checks:  &Checks{options: options, defined: variables{}},
		source:  newSource(name, text, options.StrictWhitespace),
		strings: map[string]bool{},
		numbers: map[string]numericVariable{},
		exprs:   map[string]*ere.Expr{},
	}
	if err := p.parseOptions(); err != nil {
		return nil, err
	}
	used, err := p.parseDirectives(newPrefixScanner(p.source.text, prefixes))
	if err != nil {
		return nil, err
	}
	p.warnings = p.findTypos()
	unused := slices.DeleteFunc(slices.Clone(options.Prefixes), func(prefix string) bool { return used[prefix] })
	if !mayBeEmpty && len(unused) > 0 && (len(used) == 0 || !options.AllowUnusedPrefixes) {
		message := fmt.Sprintf("no directive has the prefix '%s'", strings.Join(unused, "' or '"))
		return nil, Diagnostic{File: name, Severity: Error, Message: message, Notes: p.warnings}
	}
	return p.Checks, nil
}

// Warnings returns the lines that look like mistyped directives. They test nothing.
func (c *Checks) Warnings() []Diagnostic { return slices.Clone(c.warnings) }

func validatePrefixes(prefixes []string) error {
	for i, prefix := range prefixes {
		var problem string
		switch c := (cursor{rest: prefix}); {
		case prefix == "":
			problem = "is empty"
		case c.takeWhile(isPrefixByte) != prefix:
			problem = "may hold only letters, digits, '-' and '_'"
		case slices.Contains(prefixes[:i], prefix):
			problem = "occurs twice among the check and comment prefixes"
		default:
			continue
		}
		return Diagnostic{Severity: Error, Message: fmt.Sprintf("prefix '%s' %s", prefix, problem)}
	}
	return nil
}

// parseOptions parses the definitions and patterns that the options hold.
func (p *parser) parseOptions() error {
	argument := func(text string) cursor {
		s := newSource("<command line>", text, true)
		return s.cursor(0, len(s.text))
	}
	for _, text := range p.options.Defines {
		if err := p.define(argument(text)); err != nil {
			return err
		}
	}
	for _, text := range p.options.ImplicitNot {
		d := &directive{kind: kindNot, count: 1, name: "implicit NOT", text: argument(text)}
		if err := p.parsePattern(d); err != nil {
			return err
		}
		p.implicit = append(p.implicit, d)
	}
	p.implicit = slices.Clip(p.implicit)
	return nil
}

func (p *parser) define(c cursor) error {
	equals := strings.IndexByte(c.rest, '=')
	if equals < 0 {
		return c.errorf("a definition needs the form NAME=VALUE")
	}
	if c.eat("#") {
		// The rest reads like the block [[#NAME:VALUE]].
		c.rest = strings.Replace(c.rest, "=", ":", 1)
		block, err := p.parseNumeric(c, 0)
		if err != nil {
			return err
		}
		if block.expr == nil || block.defines == "" {
			return c.errorf("a numeric definition needs the form #NAME=EXPRESSION")
		}
		n, err := block.expr.eval(p.defined)
		if err != nil {
			return c.errorf("%v", err)
		}
		p.defined[block.defines] = value{number: n}
		return nil
	}
	left := c.take(equals)
	name, err := p.defineString(&left)
	if err == nil && left.rest != "" {
		err = left.errorf("unexpected '%s' after the variable's name", left.rest)
	}
	if _, repeated := p.defined[name]; !repeated { // in LLVM too, the first wins
		p.defined[name] = value{text: c.rest[1:]}
	}
	return err
}

// parseDirectives builds the steps, and returns the check prefixes that it met.
func (p *parser) parseDirectives(scanner *prefixScanner) (map[string]bool, error) {
	text := p.source.text
	used := map[string]bool{}
	p.pending = p.implicit
	p.steps = make([]step, 0, strings.Count(text, p.options.Prefixes[0]))
	line, counted := 1, 0
	for from := 0; ; {
		prefix, at := scanner.find(from)
		if prefix == "" {
			break
		}
		line, counted = line+strings.Count(text[counted:at], "\n"), at
		word := p.source.cursor(at, len(text))
		c := word
		from = at + len(word.takeWhile(isPrefixByte))
		if at > 0 && isPrefixByte(text[at-1]) {
			continue
		}
		if slices.Contains(p.options.CommentPrefixes, prefix) {
			if c.eat(prefix) && c.eat(":") {
				p.comments = append(p.comments, c.takeLine().rest)
				from = c.at
			}
			continue
		}
		d := &directive{line: line}
		if ok, err := d.parseHead(&c, prefix); err != nil {
			return nil, err
		} else if !ok {
			continue
		}
		used[prefix] = true
		if !p.exactLines() {
			c.skipBlanks()
		}
		d.text = c.takeLine()
		from = c.at
		if err := p.add(d); err != nil {
			return nil, err
		}
	}
	if len(p.pending) > 0 {
		p.steps = append(p.steps, step{before: p.pending})
	}
	return used, nil
}

// exactLines reports whether the blanks around a pattern are part of it.
func (p *parser) exactLines() bool { return p.options.StrictWhitespace && p.options.MatchFullLines }

func (p *parser) add(d *directive) error {
	if err := p.parsePattern(d); err != nil {
		return err
	}
	switch d.kind {
	case kindDAG, kindNot:
		p.pending = append(p.pending, d)
		return nil
	case kindNext, kindSame, kindEmpty:
		if len(p.steps) == 0 {
			return d.text.errorf("%s needs an earlier directive, other than DAG or NOT, to follow", d.name)
		}
	case kindLabel:
		if slices.ContainsFunc(d.pieces, piece.involvesVariable) {
			return d.text.errorf("%s cannot define or use a variable", d.name)
		}
	}
	p.steps = append(p.steps, step{p.pending, d})
	p.pending = p.implicit
	return nil
}
