package filecheck

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/lit/filecheck/internal/ere"
)

type pieceKind uint8

const (
	pieceLiteral pieceKind = iota // text
	pieceRegex                    // {{regex}}
	pieceDefine                   // [[text:regex]]
	pieceUse                      // [[text]]
	pieceNumeric                  // [[#text]]
)

// A piece is one element of a pattern.
type piece struct {
	kind    pieceKind
	text    string
	regex   *ere.Expr // nil where a value is substituted
	numeric *numericBlock
}

// involvesVariable reports whether p is what a LABEL cannot hold. LLVM lets
// a bare numeric definition pass.
func (p piece) involvesVariable() bool {
	return p.kind == pieceDefine || p.kind == pieceUse || p.kind == pieceNumeric && p.regex == nil
}

func (p *parser) parsePattern(d *directive) error {
	if !p.exactLines() {
		d.text.trimEnd()
	}
	c := d.text
	p.pieces = p.pieces[:0]
	var err error
	switch {
	case d.kind == kindEmpty && c.rest != "":
		return c.errorf("%s takes no pattern", d.name)
	case d.kind == kindEmpty:
		p.addLiteral("\n")
		err = p.addRegex(piece{kind: pieceRegex}, c, "$")
	case c.rest == "":
		return c.errorf("%s has an empty pattern", d.name)
	case d.literal:
		p.addLiteral(c.rest)
	case p.options.MatchFullLines && d.kind != kindNot:
		err = p.parseFullLine(c, d.line)
	case !strings.Contains(c.rest, "{{") && !strings.Contains(c.rest, "[["):
		p.addLiteral(c.rest)
	default:
		err = p.parsePieces(c, d.line)
	}
	d.pieces = slices.Clone(p.pieces)
	return err
}

func (p *parser) parseFullLine(c cursor, line int) error {
	margin := " *"
	if p.options.StrictWhitespace {
		margin = ""
	}
	if err := p.addRegex(piece{kind: pieceRegex}, c, "^"+margin); err != nil {
		return err
	}
	if err := p.parsePieces(c, line); err != nil {
		return err
	}
	return p.addRegex(piece{kind: pieceRegex}, c, margin+"$")
}

func (p *parser) parsePieces(c cursor, line int) (err error) {
	for c.rest != "" && err == nil {
		switch {
		case c.has("{{"):
			end := strings.Index(c.rest, "}}")
			if end < 0 {
				return c.errorf("'{{' has no closing '}}'")
			}
			c.take(2)
			regex := c.take(end - 2)
			c.take(2)
			err = p.addRegex(piece{kind: pieceRegex}, regex, regex.rest)
		case c.has("[[") && !c.has("[[["):
			var block cursor
			if block, err = takeBlock(&c); err == nil {
				err = p.parseBlock(block, line)
			}
		default:
			p.addLiteral(c.take(literalLength(c.rest)).rest)
		}
	}
	return err
}

// literalLength measures the text up to the next "{{" or "[[" after its first byte.
func literalLength(text string) int {
	for i := 1; i+1 < len(text); i++ {
		if c := text[i]; (c == '{' || c == '[') && text[i+1] == c {
			return i
		}
	}
	return len(text)
}

// takeBlock splits off "[[…]]", which may hold bracket expressions, and returns the inside.
func takeBlock(c *cursor) (cursor, error) {
	open := c.take(2)
	for i, depth := 0, 0; i < len(c.rest) && depth >= 0; i++ {
		switch c.rest[i] {
		case '\\':
			i++
		case '[':
			depth++
		case ']':
			if depth == 0 && strings.HasPrefix(c.rest[i:], "]]") {
				block := c.take(i)
				c.take(2)
				return block, nil
			}
			depth--
		}
	}
	return cursor{}, open.errorf("'[[' has no closing ']]'")
}

func (p *parser) parseBlock(c cursor, line int) error {
	switch {
	case c.eat("#"):
		return p.addNumeric(c, line)
	case c.has("@"):
		if err := validateLineOffset(c); err != nil {
			return err
		}
		return p.addNumeric(c, line)
	case strings.Contains(c.rest, ":"):
		name, err := p.defineString(&c)
		if err != nil {
			return err
		}
		if !c.eat(":") {
			return c.errorf("expected ':' after the variable's name")
		}
		regex := c.rest
		if regex == "" {
			regex = "()"
		}
		return p.addRegex(piece{kind: pieceDefine, text: name}, c, regex)
	}
	name, err := takeName(&c)
	if err == nil && c.rest != "" {
		err = c.errorf("expected ':' or ']]' after the variable's name")
	}
	p.pieces = append(p.pieces, piece{kind: pieceUse, text: name})
	return err
}

// validateLineOffset holds a block without '#' to @LINE, @LINE+N and @LINE-N.
func validateLineOffset(c cursor) error {
	if start := c; !c.eat("@LINE") || (c.eat("+") || c.eat("-")) && c.takeWhile(isDigit) == "" || c.rest != "" {
		return start.errorf("expected @LINE, @LINE+N or @LINE-N; other expressions go in [[#...]]")
	}
	return nil
}

// takeName splits off the name of a variable.
func takeName(c *cursor) (string, error) {
	start := *c
	c.eat("$")
	if word := c.takeWhile(isNameByte); word == "" || isDigit(word[0]) {
		return "", start.errorf("expected the name of a variable")
	}
	return start.rest[:c.at-start.at], nil
}

// defineString splits off the name of a string variable that is being defined.
func (p *parser) defineString(c *cursor) (string, error) {
	start := *c
	name, err := takeName(c)
	if _, numeric := p.numbers[name]; numeric {
		return "", start.errorf("'%s' is already a numeric variable", name)
	}
	p.strings[name] = true
	return name, err
}

func (p *parser) addNumeric(c cursor, line int) error {
	block, err := p.parseNumeric(c, line)
	if err != nil {
		return err
	}
	numeric := piece{kind: pieceNumeric, text: c.rest, numeric: block}
	if block.expr == nil {
		return p.addRegex(numeric, c, block.format.regex())
	}
	p.pieces = append(p.pieces, numeric)
	return nil
}

func (p *parser) addLiteral(text string) {
	p.pieces = append(p.pieces, piece{kind: pieceLiteral, text: text})
}

// addRegex adds a piece that matches source. Check files repeat a few
// expressions thousands of times, so each is compiled once.
func (p *parser) addRegex(piece piece, place cursor, source string) error {
	if piece.regex = p.exprs[source]; piece.regex == nil {
		regex, err := ere.Compile(source, p.options.IgnoreCase)
		if err != nil {
			return place.errorf("invalid regular expression: %v", err)
		}
		piece.regex, p.exprs[source] = regex, regex
	}
	p.pieces = append(p.pieces, piece)
	return nil
}
