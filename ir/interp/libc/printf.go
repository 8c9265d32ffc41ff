package libc

import (
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/interp"
	"github.com/ir-opt/iropt/ir/target"
)

// maxField bounds a width or precision, which costs memory that the machine does not count.
const maxField = 1 << 16

// A formatter expands one format string as the GNU C library does.
type formatter struct {
	call
	rest string
	// fetch returns the next argument, which should have the type.
	fetch func(*ir.Type) interp.Value
}

// A directive is one conversion specification.
type directive struct {
	flags     string
	width     int
	precision int // negative if there is none
	length    string
	verb      byte
}

func (d directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

// formatArgs expands the format in argument i with the arguments after it.
func (c call) formatArgs(i int) string {
	args := c.Args[i+1:]
	f := formatter{c, c.text(i), func(*ir.Type) (arg interp.Value) {
		if len(args) == 0 {
			c.Stop(interp.Undefined, "the format needs more arguments")
		}
		arg, args = args[0], args[1:]
		return arg
	}}
	return f.expand()
}

// formatList expands the format in argument i with the va_list after it.
func (c call) formatList(i int) string {
	f := formatter{c, c.text(i), c.VarArgs(c.Args[i+1])}
	return f.expand()
}

func (f *formatter) expand() string {
	var out strings.Builder
	for {
		literal, rest, found := strings.Cut(f.rest, "%")
		if out.WriteString(literal); !found {
			return out.String()
		}
		f.rest = rest
		field := f.convert(f.parse())
		f.Charge(uint64(len(field)))
		out.WriteString(field)
	}
}

// take removes the leading characters that are in the set, and returns them.
func (f *formatter) take(set string) string {
	rest := strings.TrimLeft(f.rest, set)
	taken := f.rest[:len(f.rest)-len(rest)]
	f.rest = rest
	return taken
}

func (f *formatter) parse() directive {
	d := directive{flags: f.take("-+ #0"), precision: -1}
	if d.width = f.number(); d.width < 0 {
		d.flags, d.width = d.flags+"-", -d.width
	}
	if f.take(".") != "" {
		d.precision = f.number()
	}
	if d.length = f.take("hlLqjzt"); f.rest == "" {
		f.Stop(interp.Undefined, "the format ends inside a conversion")
	}
	d.verb, f.rest = f.rest[0], f.rest[1:]
	return d
}

func (f *formatter) number() int {
	var n int64
	if f.take("*") != "" {
		n = f.next(f.intType("")).Bits().Int64()
	} else {
		n, _ = strconv.ParseInt("0"+f.take("0123456789"), 10, 64) // the largest value, if it is larger
	}
	if n > maxField || n < -maxField {
		f.Stop(interp.OutOfBudget, "a field of more than %d characters", maxField)
	}
	return int(n)
}

// next returns the next argument. One of a wider type than t is tolerated, as it is by most ABIs.
func (f *formatter) next(t *ir.Type) interp.Value {
	arg := f.fetch(t)
	if arg.Type().Kind() != t.Kind() || arg.Type().Width() < t.Width() {
		f.Stop(interp.Undefined, "the format needs %v, but the argument is %v", t, arg.Type())
	}
	if !arg.IsDefined() {
		f.Stop(interp.Undefined, "an argument of the format is %v", arg)
	}
	return arg
}

func (f *formatter) intType(length string) *ir.Type {
	machine := target.Parse(f.module.Triple).Machine()
	switch length {
	case "l":
		return f.module.Int(machine.LongBits)
	case "ll", "q", "j", "L":
		return f.module.Int(64)
	case "z", "t":
		return f.module.Int(f.module.Ptr().Width())
	}
	return f.module.Int(machine.IntBits)
}

func (f *formatter) floatType(length string) *ir.Type {
	format := apfloat.Double
	switch triple := target.Parse(f.module.Triple); {
	case length != "L" || triple.IsMSVC():
	case triple.IsX86():
		format = apfloat.X87
	case triple.IsAArch64() && !triple.IsApple(), triple.IsRISCV(), triple.IsWasm():
		format = apfloat.Quad
	}
	return f.module.Float(format)
}

func (f *formatter) convert(d directive) string {
	switch d.verb {
	case '%':
		return "%"
	case 'd', 'i', 'u', 'o', 'x', 'X':
		t := f.intType(d.length)
		width := t.Width()
		if strings.HasPrefix(d.length, "h") {
			width = 32 >> min(len(d.length), 2)
		}
		return d.integer(f.next(t).Bits().Trunc(width))
	case 'c':
		return d.pad("", string([]byte{byte(f.next(f.intType("")).Bits().Uint64())}), false)
	case 's':
		if d.length == "" {
			return d.pad("", f.ReadString(f.next(f.module.Ptr()), uint64(d.precision)), false)
		}
	case 'p':
		if p := f.next(f.module.Ptr()); !isNull(p) {
			return d.pad("0x", p.Bits().BigUnsigned().Text(16), false)
		}
		return d.pad("", "(nil)", false)
	case 'f', 'F', 'e', 'E', 'g', 'G', 'a', 'A':
		return d.float(f.next(f.floatType(d.length)).Float())
	}
	f.Stop(interp.Unsupported, "the conversion %q", "%"+d.length+string([]byte{d.verb}))
	return ""
}

// pad fills the field. Zeros, if allowed and asked for, go between prefix and body.
func (d directive) pad(prefix, body string, zerosAllowed bool) string {
	missing := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.has("-"):
		return prefix + body + strings.Repeat(" ", missing)
	case d.has("0") && zerosAllowed:
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has("+"):
		return "+"
	case d.has(" "):
		return " "
	}
	return ""
}

// cased returns s in the case of the verb.
func (d directive) cased(s string) string {
	if d.verb < 'a' {
		return strings.ToUpper(s)
	}
	return s
}

func (d directive) integer(n apint.Int) string {
	prefix, base := "", 10
	switch d.verb {
	case 'd', 'i':
		prefix, n = d.sign(n.IsNegative()), n.Abs()
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; d.has("#") && !n.IsZero() {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(n.Uint64(), base)
	if d.precision == 0 && n.IsZero() {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	if base == 8 && d.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.cased(d.pad(prefix, digits, d.precision < 0))
}

func (d directive) float(x apfloat.Float) string {
	prefix, body := d.sign(x.IsNegative()), "inf"
	switch {
	case x.IsNaN():
		body = "nan"
	case x.IsInf():
	case d.verb == 'a' || d.verb == 'A':
		// Go writes at least two digits of the exponent, and C at least one.
		body = strings.NewReplacer("0x", "", "p+0", "p+", "p-0", "p-").Replace(x.Abs().Big().Text('x', d.precision))
		prefix += "0x"
	default:
		body = d.decimal(x.Abs())
	}
	return d.cased(d.pad(prefix, body, x.IsFinite()))
}

func (d directive) decimal(x apfloat.Float) string {
	exact, style, precision := x.Big(), d.verb|0x20, d.precision
	if precision < 0 {
		precision = 6
	}
	general := style == 'g'
	if general {
		style, precision = 'e', max(precision-1, 0)
		_, power, _ := strings.Cut(exact.Text('e', precision), "e")
		if exponent, _ := strconv.Atoi(power); -4 <= exponent && exponent <= precision {
			style, precision = 'f', precision-exponent
		}
	}
	text := exact.Text(style, precision)
	digits, _, _ := strings.Cut(text, "e")
	exponent := text[len(digits):]
	switch {
	case d.has("#") && precision == 0:
		digits += "."
	case general && !d.has("#") && precision > 0:
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits + exponent
}
