package libc

import (
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/interp"
)

const heapAlign = 16

var stdlib = map[string]function{
	"malloc":        {"pi", malloc},
	"calloc":        {"pii", calloc},
	"realloc":       {"ppi", realloc},
	"aligned_alloc": {"pii", alignedAlloc},
	"free":          {"vp", free},

	// C++'s operators new and delete, with a 64-bit size.
	"_Znwm": {"pi", malloc}, "_Znam": {"pi", malloc},
	"_ZdlPv": {"vp", free}, "_ZdaPv": {"vp", free}, "_ZdlPvm": {"vpi", free}, "_ZdaPvm": {"vpi", free},

	"exit":             {"vi", exit},
	"_Exit":            {"vi", exitAtOnce},
	"_exit":            {"vi", exitAtOnce},
	"abort":            {"v", abort},
	"__assert_fail":    {"vppi", assertFail},
	"atexit":           {"ip", func(c call) interp.Value { return c.registerAtExit(nil) }},
	"__cxa_atexit":     {"ipp", func(c call) interp.Value { return c.registerAtExit(c.Args[1:2]) }},
	"getenv":           {"pp", call.null},
	"__errno_location": {"p", errnoLocation},

	"abs": {"ii", abs}, "labs": {"ii", abs}, "llabs": {"ii", abs},
	"atoi": {"ip", atoi}, "atol": {"ip", atoi}, "atoll": {"ip", atoi},
	"strtol": {"ippi", strtol}, "strtoll": {"ippi", strtol},
	"strtoul": {"ippi", strtoul}, "strtoull": {"ippi", strtoul},
	"qsort": {"vpiip", qsort},
}

func malloc(c call) interp.Value { return c.Alloc(c.size(0), heapAlign) }

func calloc(c call) interp.Value {
	overflow, size := bits.Mul64(c.size(0), c.size(1))
	if overflow != 0 {
		return c.null()
	}
	p := c.Alloc(size, heapAlign)
	c.Fill(p, 0, size)
	return p
}

func realloc(c call) interp.Value {
	old, p := c.Args[0], c.Alloc(c.size(1), heapAlign)
	if !isNull(old) {
		c.Copy(p, old, min(c.HeapObject(old).Size(), c.size(1)), false)
		c.Free(old)
	}
	return p
}

func alignedAlloc(c call) interp.Value {
	align := ir.Align(c.size(0))
	if bits.OnesCount64(c.size(0)) != 1 || align > ir.MaxAlign {
		return c.null()
	}
	return c.Alloc(c.size(1), max(align, heapAlign))
}

func free(c call) interp.Value {
	if !isNull(c.Args[0]) {
		c.Free(c.Args[0])
	}
	return interp.Value{}
}

func exit(c call) interp.Value {
	c.Exit(c.Args[0])
	return interp.Value{}
}

func exitAtOnce(c call) interp.Value {
	c.atExit = nil
	return exit(c)
}

func abort(c call) interp.Value {
	c.Stop(interp.Trapped, "abort was called")
	return interp.Value{}
}

func assertFail(c call) interp.Value {
	c.Stop(interp.Trapped, "assertion %q failed at line %d of %q", c.text(0), c.size(2), c.text(1))
	return interp.Value{}
}

func (c call) registerAtExit(args []interp.Value) interp.Value {
	c.atExit = append(c.atExit, handler{c.Function(c.Args[0]), args})
	return c.integer(0)
}

func errnoLocation(c call) interp.Value {
	if c.errno.Type() == nil {
		c.errno = c.Alloc(4, 4)
		c.Fill(c.errno, 0, 4)
	}
	return c.errno
}

func abs(c call) interp.Value { return c.bits(c.Args[0].Bits().Abs()) }

func atoi(c call) interp.Value {
	n, _ := scanInteger(c.text(0), 10)
	return c.bits(apint.FromBig(64, n))
}

func strtol(c call) interp.Value {
	n, width := c.scanArgument(), max(c.ResultType().Width(), 1)
	if lo, hi := apint.MinSigned(width).Big(), apint.MaxSigned(width).Big(); n.Cmp(lo) < 0 {
		n = lo
	} else if n.Cmp(hi) > 0 {
		n = hi
	}
	return c.bits(apint.FromBig(width, n))
}

func strtoul(c call) interp.Value {
	n, width := c.scanArgument(), c.ResultType().Width()
	if n.BitLen() > width {
		return c.integer(-1)
	}
	return c.bits(apint.FromBig(width, n))
}

// scanArgument reads the number for strtol and its kin, and stores where it ends.
func (c call) scanArgument() *big.Int {
	n, length := scanInteger(c.text(0), c.Args[2].Bits().Limited(37))
	if !isNull(c.Args[1]) {
		c.Store(c.Args[1], c.Args[0].Offset(int64(length)))
	}
	return n
}

// scanInteger returns the integer at the start of s, and the length of its text.
// Beyond 128 bits, the value stops growing.
func scanInteger(s string, base int) (n *big.Int, length int) {
	rest := strings.TrimLeft(s, " \t\n\v\f\r")
	rest, negative := strings.CutPrefix(rest, "-")
	if !negative {
		rest = strings.TrimPrefix(rest, "+")
	}
	switch {
	case (base == 0 || base == 16) && len(rest) > 2 && strings.EqualFold(rest[:2], "0x") && digitValue(rest[2]) < 16:
		rest, base = rest[2:], 16
	case base == 0 && strings.HasPrefix(rest, "0"):
		base = 8
	case base == 0:
		base = 10
	}
	for n = new(big.Int); rest != "" && digitValue(rest[0]) < base; length = len(s) - len(rest) {
		if n.BitLen() <= 128 {
			n.Mul(n, big.NewInt(int64(base))).Add(n, big.NewInt(int64(digitValue(rest[0]))))
		}
		rest = rest[1:]
	}
	if negative {
		n.Neg(n)
	}
	return n, length
}

func digitValue(c byte) int {
	switch letter := c | 0x20; {
	case '0' <= c && c <= '9':
		return int(c - '0')
	case 'a' <= letter && letter <= 'z':
		return int(letter-'a') + 10
	}
	return 1 << 8 // beyond any base
}

func qsort(c call) interp.Value {
	base, count, size := c.Args[0], c.size(1), c.size(2)
	overflow, total := bits.Mul64(count, size)
	if overflow != 0 {
		total = unlimited
	}
	if total == 0 {
		return interp.Value{}
	}
	original := c.Alloc(total, 1)
	c.Copy(original, base, total, false)
	offsets := make([]int64, count)
	for i := range offsets {
		offsets[i] = int64(i) * int64(size)
	}
	slices.SortStableFunc(offsets, func(a, b int64) int {
		return int(c.Invoke(c.Args[3], base.Offset(a), base.Offset(b)).Bits().Int64())
	})
	for i, offset := range offsets {
		c.Copy(base.Offset(int64(i)*int64(size)), original.Offset(offset), size, false)
	}
	c.Free(original)
	return interp.Value{}
}
