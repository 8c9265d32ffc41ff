package libc

import (
	"bytes"
	"strings"

	"github.com/ir-opt/iropt/ir/interp"
)

var stringFunctions = map[string]function{
	"memcpy":  {"pppi", func(c call) interp.Value { return c.copyBytes(false) }},
	"memmove": {"pppi", func(c call) interp.Value { return c.copyBytes(true) }},
	"mempcpy": {"pppi", func(c call) interp.Value { return c.copyBytes(false).Offset(int64(c.size(2))) }},
	"memset":  {"ppii", memset},
	"memcmp":  {"ippi", memcmp},
	"bcmp":    {"ippi", memcmp},
	"memchr":  {"ppii", memchr},
	"strlen":  {"ip", func(c call) interp.Value { return c.integer(len(c.text(0))) }},
	"strnlen": {"ipi", func(c call) interp.Value { return c.integer(len(c.ReadString(c.Args[0], c.size(1)))) }},
	"strcmp":  {"ipp", func(c call) interp.Value { return c.compareText(unlimited) }},
	"strncmp": {"ippi", func(c call) interp.Value { return c.compareText(c.size(2)) }},
	"strcpy":  {"ppp", func(c call) interp.Value { return c.writeText(c.Args[0], c.text(1)) }},
	"stpcpy":  {"ppp", stpcpy},
	"strncpy": {"pppi", strncpy},
	"strcat":  {"ppp", func(c call) interp.Value { return c.appendText(unlimited) }},
	"strncat": {"pppi", func(c call) interp.Value { return c.appendText(c.size(2)) }},
	"strchr":  {"ppi", func(c call) interp.Value { return c.found(strings.IndexByte(c.text(0)+"\x00", c.char(1))) }},
	"strrchr": {"ppi", func(c call) interp.Value { return c.found(strings.LastIndexByte(c.text(0)+"\x00", c.char(1))) }},
	"strstr":  {"ppp", func(c call) interp.Value { return c.found(strings.Index(c.text(0), c.text(1))) }},
	"strspn":  {"ipp", func(c call) interp.Value { return c.span(true) }},
	"strcspn": {"ipp", func(c call) interp.Value { return c.span(false) }},
	"strdup":  {"pp", strdup},
	"tolower": {"ii", func(c call) interp.Value { return c.changeCase('A', 'a') }},
	"toupper": {"ii", func(c call) interp.Value { return c.changeCase('a', 'A') }},
}

func (c call) copyBytes(mayOverlap bool) interp.Value {
	c.Copy(c.Args[0], c.Args[1], c.size(2), mayOverlap)
	return c.Args[0]
}

func memset(c call) interp.Value {
	c.Fill(c.Args[0], c.char(1), c.size(2))
	return c.Args[0]
}

func memcmp(c call) interp.Value {
	return c.integer(bytes.Compare(c.Read(c.Args[0], c.size(2)), c.Read(c.Args[1], c.size(2))))
}

func (c call) byteAt(arg int, offset uint64) byte {
	return c.Read(c.Args[arg].Offset(int64(offset)), 1)[0]
}

// memchr reads no further than the match, as C promises.
func memchr(c call) interp.Value {
	for i := range c.size(2) {
		if c.byteAt(0, i) == c.char(1) {
			return c.Args[0].Offset(int64(i))
		}
	}
	return c.null()
}

func (c call) compareText(limit uint64) interp.Value {
	for i := range limit {
		if a, b := c.byteAt(0, i), c.byteAt(1, i); a != b || a == 0 {
			return c.integer(int(a) - int(b))
		}
	}
	return c.integer(0)
}

func stpcpy(c call) interp.Value {
	s := c.text(1)
	return c.writeText(c.Args[0], s).Offset(int64(len(s)))
}

func strncpy(c call) interp.Value {
	s := c.ReadString(c.Args[1], c.size(2))
	c.Fill(c.Args[0], 0, c.size(2))
	c.Write(c.Args[0], []byte(s))
	return c.Args[0]
}

func (c call) appendText(limit uint64) interp.Value {
	c.writeText(c.Args[0].Offset(int64(len(c.text(0)))), c.ReadString(c.Args[1], limit))
	return c.Args[0]
}

// found returns the pointer to an index of the first argument, or null for -1.
func (c call) found(index int) interp.Value {
	if index < 0 {
		return c.null()
	}
	return c.Args[0].Offset(int64(index))
}

func (c call) span(inSet bool) interp.Value {
	s, set, n := c.text(0), c.text(1), 0
	for n < len(s) && strings.IndexByte(set, s[n]) >= 0 == inSet {
		n++
	}
	return c.integer(n)
}

func strdup(c call) interp.Value {
	s := c.text(0)
	return c.writeText(c.Alloc(uint64(len(s))+1, heapAlign), s)
}

func (c call) changeCase(from, to int64) interp.Value {
	letter := c.Args[0].Bits().Int64()
	if from <= letter && letter < from+26 {
		letter += to - from
	}
	return c.integer(int(letter))
}
