package filecheck

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// A value is what a variable holds: a number, or else text.
type value struct {
	text   string
	number *big.Int
}

type variables map[string]value

func undefinedError(name string) error { return fmt.Errorf("undefined variable '%s'", name) }

// A numericBlock is [[#%format, defines: == expr]], any part of which may be missing.
type numericBlock struct {
	format  format
	defines string
	expr    expression
}

// A numericVariable is what the parser knows of a variable.
type numericVariable struct {
	format format
	line   int // of its first definition
}

// An expression is a list of terms in postfix order.
type expression []term

// A term is a constant, a variable, or a function of the two values before it.
type term struct {
	constant *big.Int
	variable string
	function string
}

const (
	maxNesting = 1000
	maxBits    = 1 << 20 // squaring on each line would otherwise exhaust memory
)

func functions() []string { return []string{"add", "sub", "mul", "div", "min", "max"} }

func (e expression) eval(vars variables) (*big.Int, error) {
	var stack []*big.Int
	for _, t := range e {
		n := t.constant
		switch {
		case t.variable != "":
			if n = vars[t.variable].number; n == nil {
				return nil, undefinedError(t.variable)
			}
		case t.function != "":
			var err error
			if n, err = apply(t.function, stack[len(stack)-2], stack[len(stack)-1]); err != nil {
				return nil, err
			}
			stack = stack[:len(stack)-2]
		}
		stack = append(stack, n)
	}
	return stack[0], nil
}

func apply(function string, a, b *big.Int) (*big.Int, error) {
	switch function {
	case "add":
		return new(big.Int).Add(a, b), nil
	case "sub":
		return new(big.Int).Sub(a, b), nil
	case "mul":
		if a.BitLen()+b.BitLen() > maxBits {
			return nil, fmt.Errorf("product has more than %d bits", maxBits)
		}
		return new(big.Int).Mul(a, b), nil
	case "div":
		if b.Sign() == 0 {
			return nil, errors.New("division by zero")
		}
		return new(big.Int).Quo(a, b), nil
	}
	if (a.Cmp(b) < 0) == (function == "min") {
		return a, nil
	}
	return b, nil
}

// parseNumeric parses the inside of [[#…]] on the given line of the check file.
func (p *parser) parseNumeric(c cursor, line int) (block *numericBlock, err error) {
	block = new(numericBlock)
	if comma := strings.IndexAny(c.rest, ",("); comma >= 0 && c.rest[comma] == ',' {
		if block.format, err = parseFormat(c.take(comma)); err != nil {
			return nil, err
		}
		c.eat(",")
	}
	name := c.take(strings.IndexByte(c.rest, ':') + 1)
	c.skipBlanks()
	constrained := c.eat("==")
	c.skipBlanks()
	e := expressionParser{cursor: c, numbers: p.numbers, line: line}
	if c.rest != "" || constrained {
		if err := e.sum(0); err != nil {
			return nil, err
		}
		if e.rest != "" {
			return nil, e.errorf("expected '+', '-' or the end of the expression")
		}
	}
	block.expr = e.terms
	if block.format.verb == 0 {
		switch len(e.formats) {
		case 0:
			block.format.verb = 'u'
		case 1:
			block.format = e.formats[0]
		default:
			return nil, c.errorf("the operands have the formats %v and %v; give the expression its own", e.formats[0], e.formats[1])
		}
	}
	if name.rest != "" {
		block.defines, err = p.defineNumber(name, numericVariable{block.format, line})
	}
	return block, err
}

// defineNumber parses "NAME:".
func (p *parser) defineNumber(c cursor, v numericVariable) (string, error) {
	c.skipBlanks()
	start := c
	name, err := takeName(&c)
	c.skipBlanks()
	earlier, known := p.numbers[name]
	switch {
	case err != nil:
		return "", err
	case c.rest != ":":
		return "", c.errorf("unexpected text after the variable's name")
	case p.strings[name]:
		return "", start.errorf("'%s' is already a string variable", name)
	case known && earlier.format != v.format:
		return "", start.errorf("'%s' had the format %v, and cannot change to %v", name, earlier.format, v.format)
	case !known:
		p.numbers[name] = v
	}
	return name, nil
}

type expressionParser struct {
	cursor
	numbers map[string]numericVariable
	line    int
	terms   expression
	formats []format // the distinct formats of the variables met
}

// sum parses operands joined by + and -, and the blanks after them.
func (e *expressionParser) sum(depth int) error {
	if depth > maxNesting {
		return e.errorf("expression nests more than %d deep", maxNesting)
	}
	for function := ""; ; {
		if err := e.operand(depth); err != nil {
			return err
		}
		if function != "" {
			e.terms = append(e.terms, term{function: function})
		}
		e.skipBlanks()
		switch {
		case e.eat("+"):
			function = "add"
		case e.eat("-"):
			function = "sub"
		default:
			return nil
		}
	}
}

func (e *expressionParser) sumThen(closer string, depth int) error {
	err := e.sum(depth + 1)
	if err == nil && !e.eat(closer) {
		err = e.errorf("expected '+', '-' or '%s'", closer)
	}
	return err
}

func (e *expressionParser) operand(depth int) error {
	e.skipBlanks()
	start := e.cursor
	switch {
	case e.eat("("):
		return e.sumThen(")", depth)
	case e.eat("@"):
		if e.takeWhile(isNameByte) != "LINE" {
			return start.errorf("the only pseudo variable is @LINE")
		}
		line := term{constant: big.NewInt(int64(e.line))}
		if e.line == 0 {
			line = term{variable: "@LINE"}
		}
		e.add(line, format{verb: 'u'})
		return nil
	case e.rest == "" || e.rest[0] != '$' && e.rest[0] != '_' && !isLetter(e.rest[0]):
		return e.constant()
	}
	name, err := takeName(&e.cursor)
	if err != nil {
		return err
	}
	if e.skipBlanks(); e.eat("(") {
		return e.call(name, start, depth)
	}
	v, known := e.numbers[name]
	if !known { // an error only if it is still undefined when it is needed
		v.format.verb = 'u'
		e.numbers[name] = v
	}
	if v.line == e.line && e.line != 0 {
		return start.errorf("'%s' cannot be used in the directive that defines it", name)
	}
	e.add(term{variable: name}, v.format)
	return nil
}

func (e *expressionParser) add(t term, f format) {
	e.terms = append(e.terms, t)
	if !slices.Contains(e.formats, f) {
		e.formats = append(e.formats, f)
	}
}

func (e *expressionParser) constant() error {
	start := e.cursor
	negative := e.eat("-")
	digits := e.takeWhile(isNameByte)
	n, ok := new(big.Int).SetString(digits, 0)
	if !ok || strings.Contains(digits, "_") {
		return start.errorf("expected a number, a variable or '('")
	}
	if negative {
		n.Neg(n)
	}
	e.terms = append(e.terms, term{constant: n})
	return nil
}

// call parses the two arguments of a function.
func (e *expressionParser) call(function string, start cursor, depth int) error {
	if !slices.Contains(functions(), function) {
		return start.errorf("unknown function '%s'; there are %s", function, strings.Join(functions(), ", "))
	}
	for _, closer := range []string{",", ")"} {
		if err := e.sumThen(closer, depth); err != nil {
			return err
		}
	}
	e.terms = append(e.terms, term{function: function})
	return nil
}
