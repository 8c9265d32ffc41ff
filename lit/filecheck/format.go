package filecheck

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// A format is how a number is written, as in printf's "%#.8x".
type format struct {
	verb      byte // u, d, x or X; 0 if not yet known
	precision int  // the least number of digits
	alternate bool // with "0x"
}

// maxPrecision is the largest count that a regular expression can repeat.
const maxPrecision = 255

func parseFormat(c cursor) (f format, err error) {
	c.skipBlanks()
	c.trimEnd()
	start := c
	if !c.eat("%") {
		return f, c.errorf("expected a format such as %%x before the comma")
	}
	f.alternate = c.eat("#")
	if c.eat(".") {
		if f.precision, err = strconv.Atoi(c.takeWhile(isDigit)); err != nil || f.precision > maxPrecision {
			return f, start.errorf("the precision must be a number up to %d", maxPrecision)
		}
	}
	if len(c.rest) > 1 || !strings.Contains("udxX", c.rest) {
		return f, c.errorf("the format must end in u, d, x or X")
	}
	if c.rest != "" {
		f.verb = c.rest[0]
	}
	if f.alternate && f.base() != 16 {
		return f, start.errorf("only hexadecimal formats take '#'")
	}
	return f, nil
}

func (f format) String() string {
	s := "%"
	if f.alternate {
		s += "#"
	}
	if f.precision > 0 {
		s += "." + strconv.Itoa(f.precision)
	}
	return s + string(f.verb)
}

func (f format) base() int {
	if f.verb == 'x' || f.verb == 'X' {
		return 16
	}
	return 10
}

// regex returns an expression for any number in this format.
func (f format) regex() string {
	var lead, letters string
	switch f.verb {
	case 'd':
		lead = "-?"
	case 'x':
		letters = "a-f"
	case 'X':
		letters = "A-F"
	}
	if f.alternate {
		lead = "0x"
	}
	if f.precision == 0 {
		return lead + "[0-9" + letters + "]+"
	}
	return fmt.Sprintf("%s([1-9%s][0-9%[2]s]*)?[0-9%[2]s]{%d}", lead, letters, f.precision)
}

func (f format) write(n *big.Int) (string, error) {
	digits, negative := strings.CutPrefix(n.Text(f.base()), "-")
	var lead string
	switch {
	case negative && f.verb != 'd':
		return "", fmt.Errorf("the format %v cannot write %v", f, n)
	case negative:
		lead = "-"
	case f.alternate:
		lead = "0x"
	}
	if f.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	return lead + strings.Repeat("0", max(0, f.precision-len(digits))) + digits, nil
}

// read returns the value of text, which matches [format.regex].
func (f format) read(text string) *big.Int {
	if f.alternate {
		text = text[len("0x"):]
	}
	n, _ := new(big.Int).SetString(text, f.base())
	return n
}
