package libc

import (
	"io"
	"math/bits"

	"github.com/ir-opt/iropt/ir/interp"
)

const endOfFile = -1

var stdio = map[string]function{
	"printf":    {"ip", func(c call) interp.Value { return c.print(c.stdout, c.formatArgs(0)) }},
	"vprintf":   {"ipp", func(c call) interp.Value { return c.print(c.stdout, c.formatList(0)) }},
	"fprintf":   {"ipp", func(c call) interp.Value { return c.print(c.stream(0), c.formatArgs(1)) }},
	"vfprintf":  {"ippp", func(c call) interp.Value { return c.print(c.stream(0), c.formatList(1)) }},
	"sprintf":   {"ipp", func(c call) interp.Value { return c.printTo(unlimited, c.formatArgs(1)) }},
	"vsprintf":  {"ippp", func(c call) interp.Value { return c.printTo(unlimited, c.formatList(1)) }},
	"snprintf":  {"ipip", func(c call) interp.Value { return c.printTo(c.size(1), c.formatArgs(2)) }},
	"vsnprintf": {"ipipp", func(c call) interp.Value { return c.printTo(c.size(1), c.formatList(2)) }},
	"puts":      {"ip", func(c call) interp.Value { return c.print(c.stdout, c.text(0)+"\n") }},
	"fputs":     {"ipp", func(c call) interp.Value { return c.print(c.stream(1), c.text(0)) }},
	"putchar":   {"ii", func(c call) interp.Value { return c.putChar(c.stdout) }},
	"putc":      {"iip", fputc},
	"fputc":     {"iip", fputc},
	"fwrite":    {"ipiip", fwrite},
	"fflush":    {"ip", fflush},
	"getchar":   {"i", getchar},
	"getc":      {"ip", fgetc},
	"fgetc":     {"ip", fgetc},
	"fgets":     {"ppip", fgets},
}

// file returns where the FILE in argument i writes to; nil for standard input.
func (c call) file(i int) io.Writer {
	object, _ := c.Args[i].Object()
	w, ok := c.streams[object]
	if !ok {
		c.Stop(interp.Undefined, "%v is not a stream", c.Args[i])
	}
	return w
}

// stream is file for output.
func (c call) stream(i int) io.Writer {
	w := c.file(i)
	if w == nil {
		c.Stop(interp.Undefined, "write to standard input")
	}
	return w
}

// print writes s. Like SIGPIPE, a failure ends the program.
func (c call) print(w io.Writer, s string) interp.Value {
	if w != io.Writer(c.stdout) {
		fflush(c) // keeps the order if both streams go to one place
	}
	_, err := io.WriteString(w, s)
	c.check(err)
	return c.integer(len(s))
}

func (c call) check(err error) {
	if err != nil {
		c.Stop(interp.Trapped, "%v", err)
	}
}

// printTo stores as much of s as fits, with a NUL, in the buffer that is the first argument.
func (c call) printTo(room uint64, s string) interp.Value {
	if room > 0 {
		c.writeText(c.Args[0], s[:min(uint64(len(s)), room-1)])
	}
	return c.integer(len(s))
}

func (c call) putChar(w io.Writer) interp.Value {
	c.print(w, string([]byte{c.char(0)}))
	return c.integer(int(c.char(0)))
}

func fputc(c call) interp.Value { return c.putChar(c.stream(1)) }

func fwrite(c call) interp.Value {
	overflow, total := bits.Mul64(c.size(1), c.size(2))
	if overflow != 0 {
		total = unlimited
	}
	if c.print(c.stream(3), string(c.Read(c.Args[0], total))); total == 0 {
		return c.integer(0)
	}
	return c.bits(c.Args[2].Bits())
}

func fflush(c call) interp.Value {
	c.check(c.stdout.Flush())
	return c.integer(0)
}

// readByte returns the next byte of standard input, or endOfFile.
func (c call) readByte() int {
	if c.stdin.Buffered() == 0 {
		fflush(c) // shows a prompt before waiting
	}
	b, err := c.stdin.ReadByte()
	if err != nil {
		return endOfFile
	}
	return int(b)
}

func getchar(c call) interp.Value { return c.integer(c.readByte()) }

func fgetc(c call) interp.Value {
	if c.file(0) != nil {
		return c.integer(endOfFile)
	}
	return getchar(c)
}

func fgets(c call) interp.Value {
	room, n := c.Args[1].Bits().Int64(), int64(0)
	for b := 0; c.file(2) == nil && n+1 < room && b != '\n'; n++ {
		if b = c.readByte(); b == endOfFile {
			break
		}
		c.writeText(c.Args[0].Offset(n), string([]byte{byte(b)}))
	}
	if n == 0 {
		return c.null()
	}
	return c.Args[0]
}
