package main

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"text/scanner"
)

// A parser descends recursively, with one token of lookahead.
type parser struct {
	scanner scanner.Scanner
	position
	kind  rune
	text  string
	depth int
}

var (
	keywords   = strings.Fields("struct fn var if else while for in until break continue return true false")
	precedence = map[string]int{
		"||": 1, "&&": 2, "==": 3, "!=": 3, "<": 3, "<=": 3, ">": 3, ">=": 3, "+": 4, "-": 4, "*": 5, "/": 5, "%": 5,
	}
)

const maxDepth = 1000

func parse(name string, source []byte) (tree program, err error) {
	defer catch(&err)
	p := new(parser)
	p.scanner.Init(bytes.NewReader(source))
	p.scanner.Filename = name
	p.scanner.Error = func(s *scanner.Scanner, message string) { position(s.Pos()).fail("%s", message) }
	tree.position = position(p.scanner.Pos())
	for p.advance(); p.kind != scanner.EOF; {
		if p.accept("struct") {
			tree.structs = append(tree.structs, structDecl{p.identifier(), list(p, "{", p.typedName, "}")})
			continue
		}
		p.expect("fn")
		f := funcDecl{identifier: p.identifier(), params: list(p, "(", p.typedName, ")")}
		if p.accept(":") {
			f.result = p.typ()
		}
		f.body = p.block()
		tree.functions = append(tree.functions, f)
	}
	return tree, nil
}

// advance moves to the next token, and returns the text of the one before.
func (p *parser) advance() string {
	previous := p.text
	p.kind = p.scanner.Scan()
	p.position, p.text = position(p.scanner.Position), p.scanner.TokenText()
	if longer := p.text + string(p.scanner.Peek()); precedence[longer] > 0 {
		p.text = longer
		p.scanner.Next()
	}
	return previous
}

func (p *parser) accept(text string) bool { return p.text == text && p.advance() == text }

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected("'" + text + "'")
	}
}

func (p *parser) unexpected(wanted string) {
	if p.kind == scanner.EOF {
		p.fail("expected %s before the end of the file", wanted)
	}
	p.fail("expected %s, not '%s'", wanted, p.text)
}

// nest counts a level of the tree until its result is called.
func (p *parser) nest() func() {
	if p.depth++; p.depth > maxDepth {
		p.fail("this is nested more than %d deep", maxDepth)
	}
	return func() { p.depth-- }
}

func list[T any](p *parser, opening string, item func() T, closing string) (items []T) {
	for p.expect(opening); !p.accept(closing); {
		if items = append(items, item()); p.text != closing {
			p.expect(",")
		}
	}
	return items
}

func (p *parser) identifier() identifier {
	if p.kind != scanner.Ident || slices.Contains(keywords, p.text) {
		p.unexpected("a name")
	}
	at := p.position
	return identifier{at, p.advance()}
}

func (p *parser) typedName() typedName {
	name := p.identifier()
	p.expect(":")
	return typedName{name, p.typ()}
}

func (p *parser) typ() node {
	defer p.nest()()
	at := p.position
	if !p.accept("[") {
		return p.identifier()
	}
	length := p.integer()
	p.expect("]")
	return arrayType{at, length, p.typ()}
}

func (p *parser) integer() int64 {
	n, err := strconv.ParseInt(p.text, 0, 64)
	if err != nil {
		p.unexpected("an integer of 64 bits")
	}
	p.advance()
	return n
}

func (p *parser) block() block {
	b := block{position: p.position}
	for p.expect("{"); p.text != "}"; {
		b.statements = append(b.statements, p.statement())
	}
	b.end = p.position
	p.advance()
	return b
}

func (p *parser) statement() node {
	defer p.nest()()
	switch at := p.position; {
	case p.accept("if"):
		s := ifStatement{position: at, condition: p.expression(), then: p.block()}
		if !p.accept("else") {
			return s
		}
		if p.text == "if" {
			s.otherwise = p.statement()
		} else {
			s.otherwise = p.block()
		}
		return s
	case p.accept("while"):
		return whileLoop{at, p.expression(), p.block()}
	case p.accept("for"):
		counter := p.identifier()
		p.expect("in")
		from := p.expression()
		p.expect("until")
		return forLoop{at, counter, from, p.expression(), p.block()}
	}
	s := p.simpleStatement()
	p.expect(";")
	return s
}

func (p *parser) simpleStatement() node {
	at := p.position
	switch p.text {
	case "var":
		p.advance()
		name := p.identifier()
		if p.accept(":") {
			return varDecl{identifier: name, typ: p.typ()}
		}
		p.expect("=")
		return varDecl{identifier: name, value: p.expression()}
	case "break", "continue", "return":
		s := jump{position: at, keyword: p.advance()}
		if s.keyword == "return" && p.text != ";" {
			s.value = p.expression()
		}
		return s
	}
	target := p.expression()
	if _, ok := target.(call); ok {
		return target
	}
	p.expect("=")
	return assignment{at, target, p.expression()}
}

func (p *parser) expression() node { return p.binary(0) }

// binary reads operands and the operators between them that bind more tightly than floor.
func (p *parser) binary(floor int) node {
	x := p.unary()
	for precedence[p.text] > floor {
		defer p.nest()()
		at := p.position
		operator := p.advance()
		x = binary{at, operator, x, p.binary(precedence[operator])}
	}
	return x
}

func (p *parser) unary() node {
	defer p.nest()()
	if at := p.position; p.text == "-" || p.text == "!" {
		return unary{at, p.advance(), p.unary()}
	}
	x := p.primary()
	for p.text == "." || p.text == "[" {
		defer p.nest()()
		if at := p.position; p.advance() == "." {
			x = selection{p.identifier(), x}
		} else {
			x = element{at, x, p.expression()}
			p.expect("]")
		}
	}
	return x
}

func (p *parser) primary() node {
	switch at := p.position; {
	case p.kind == scanner.Int:
		return literal[int64]{at, p.integer()}
	case p.kind == scanner.Float:
		x, err := strconv.ParseFloat(p.advance(), 64)
		if err != nil {
			at.fail("this number is out of range")
		}
		return literal[float64]{at, x}
	case p.kind == scanner.String:
		s, err := strconv.Unquote(p.advance())
		if err != nil || strings.Contains(s, "\x00") {
			at.fail("this string holds what cannot be printed")
		}
		return literal[string]{at, s}
	case p.text == "true" || p.text == "false":
		return literal[bool]{at, p.advance() == "true"}
	case p.accept("("):
		x := p.expression()
		p.expect(")")
		return x
	}
	name := p.identifier()
	if p.text == "(" {
		return call{name, list(p, "(", p.expression, ")")}
	}
	return name
}
