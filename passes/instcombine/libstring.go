package instcombine

// The functions of string.h that only read, and those that read numbers.

import (
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
)

// isOnlyComparedWithZero reports whether all that matters of a result is whether it is zero.
func isOnlyComparedWithZero(v *ir.Value) bool {
	if !v.HasUses() || v.HasAtLeastUses(maxUsers) {
		return false
	}
	for user := range v.Users() {
		if user.Op() != ir.OpICmp || !user.Predicate().IsEquality() || user.HasFlags(ir.SameSign) || !match.IsZero(user.Operand(1)) {
			return false
		}
	}
	return true
}

// firstByte loads an unsigned char, as an integer of type t.
func (c *combiner) firstByte(p *ir.Value, t *ir.Type) *ir.Value {
	return c.resize(ir.OpZExt, c.b.Load(p.Module().Int(8), p), t)
}

func (c *combiner) strlen(v *ir.Value) *ir.Value {
	p := v.Operand(0)
	if s, ok := fold.String(p); ok {
		return c.size(len(s))
	}
	if p.Op() == ir.OpSelect {
		s, sKnown := fold.String(p.Operand(1))
		if t, known := fold.String(p.Operand(2)); known && sKnown {
			return c.reselect(p, c.size(len(s)), c.size(len(t)))
		}
	}
	if isOnlyComparedWithZero(v) {
		forgetValue(v)
		return c.firstByte(p, v.Type())
	}
	return nil
}

func (c *combiner) strnlen(v *ir.Value) *ir.Value {
	limit := v.Operand(1)
	if s, ok := fold.String(v.Operand(0)); ok {
		return c.intrinsic(extremeFor(ir.ULT), 0, limit, c.size(len(s)))
	}
	return pick(limit.IsZero(), limit, nil)
}

// prefix returns at most n characters of the constant string at p, which needs no terminator beyond them.
func prefix(p *ir.Value, n int) (s string, ok bool) {
	s, ok = fold.Bytes(p)
	s, _, terminated := strings.Cut(s[:min(n, len(s))], "\x00")
	return s, ok && (terminated || len(s) == n)
}

func (c *combiner) strcmp(v *ir.Value) *ir.Value { return c.compareStrings(v, 1<<31-1) }

func (c *combiner) strncmp(v *ir.Value) *ir.Value {
	if n, ok := sizeIn(v.Operand(2)); ok {
		return c.compareStrings(v, n)
	}
	return pick(v.Operand(0) == v.Operand(1), ir.Zero(v.Type()), nil)
}

func (c *combiner) compareStrings(v *ir.Value, n int) *ir.Value {
	s, sKnown := prefix(v.Operand(0), n)
	t, tKnown := prefix(v.Operand(1), n)
	if sKnown && tKnown {
		return ir.ConstInt(v.Type(), int64(strings.Compare(s, t)))
	}
	if sKnown && s == "" || tKnown && t == "" {
		n = min(n, 1)
	}
	return c.compareFewBytes(v, n)
}

// compareFewBytes compares memory of which at most n bytes matter, if that needs no loop.
func (c *combiner) compareFewBytes(v *ir.Value, n int) *ir.Value {
	switch p, q, t := v.Operand(0), v.Operand(1), v.Type(); {
	case n == 0 || p == q:
		return ir.Zero(t)
	case n == 1:
		return c.binary(ir.OpSub, 0, c.firstByte(p, t), c.firstByte(q, t))
	}
	return nil
}

func (c *combiner) bcmp(v *ir.Value) *ir.Value {
	n, ok := sizeIn(v.Operand(2))
	if !ok {
		return pick(v.Operand(0) == v.Operand(1), ir.Zero(v.Type()), nil)
	}
	s, _ := fold.Bytes(v.Operand(0))
	if t, _ := fold.Bytes(v.Operand(1)); n <= len(s) && n <= len(t) {
		return ir.ConstInt(v.Type(), int64(strings.Compare(s[:n], t[:n])))
	}
	return c.compareFewBytes(v, n)
}

func (c *combiner) memcmp(v *ir.Value) *ir.Value {
	if result := c.bcmp(v); result != nil || !isOnlyComparedWithZero(v) {
		return result
	}
	return c.callLibrary("bcmp", v.Type(), v.Operand(0), v.Operand(1), v.Operand(2))
}

// found returns the address of byte i of what a search was given, or null for a negative i.
func (c *combiner) found(search *ir.Value, i int) *ir.Value {
	if i < 0 {
		return ir.Zero(search.Type())
	}
	return c.ptrAdd(ir.InBounds|ir.NUSW, search.Operand(0), int64(i))
}

func byteIn(v *ir.Value) (b byte, ok bool) {
	k, ok := v.Int64()
	return byte(k), ok
}

func (c *combiner) strchr(v *ir.Value) *ir.Value  { return c.searchString(v, strings.IndexByte) }
func (c *combiner) strrchr(v *ir.Value) *ir.Value { return c.searchString(v, strings.LastIndexByte) }

func (c *combiner) searchString(v *ir.Value, index func(string, byte) int) *ir.Value {
	b, ok := byteIn(v.Operand(1))
	if s, known := fold.String(v.Operand(0)); ok && known {
		return c.found(v, index(s+"\x00", b))
	}
	return nil
}

func (c *combiner) memchr(v *ir.Value) *ir.Value {
	s, _ := fold.Bytes(v.Operand(0))
	b, ok := byteIn(v.Operand(1))
	if i := strings.IndexByte(s, b); ok && i >= 0 {
		return c.choose(c.compare(ir.UGT, v.Operand(2), c.size(i)), c.found(v, i), ir.Zero(v.Type()))
	}
	return c.memrchr(v)
}

func (c *combiner) memrchr(v *ir.Value) *ir.Value {
	p := v.Operand(0)
	s, _ := fold.Bytes(p)
	b, known := byteIn(v.Operand(1))
	switch n, ok := sizeIn(v.Operand(2)); {
	case !ok:
	case n == 0 || known && n <= len(s):
		return c.found(v, strings.LastIndexByte(s[:n], b))
	case n == 1:
		char := v.Module().Int(8)
		return c.choose(c.compare(ir.EQ, c.firstByte(p, char), c.cast(ir.OpTrunc, v.Operand(1), char)), p, ir.Zero(v.Type()))
	}
	return nil
}

func (c *combiner) strstr(v *ir.Value) *ir.Value {
	haystack := v.Operand(0)
	s, sKnown := fold.String(haystack)
	switch needle, known := fold.String(v.Operand(1)); {
	case haystack == v.Operand(1) || known && needle == "":
		return haystack
	case known && sKnown:
		return c.found(v, strings.Index(s, needle))
	case len(needle) == 1:
		return c.callLibrary("strchr", v.Type(), haystack, ir.ConstInt(c.library.Int(), int64(needle[0])))
	}
	return nil
}

// span returns how many characters at the start of the first argument are in the second, or are not, and
// whether that is all of them.
func span(v *ir.Value, within bool) (n int, all, ok bool) {
	s, sKnown := fold.String(v.Operand(0))
	set, known := fold.String(v.Operand(1))
	if !known || !sKnown {
		return 0, sKnown, sKnown && s == "" || within && known && set == ""
	}
	var has [256]bool
	for i := range len(set) {
		has[set[i]] = true
	}
	for n < len(s) && has[s[n]] == within {
		n++
	}
	return n, n == len(s), true
}

func (c *combiner) strspn(v *ir.Value) *ir.Value {
	n, _, ok := span(v, true)
	return pick(ok, c.size(n), nil)
}

func (c *combiner) strcspn(v *ir.Value) *ir.Value {
	n, _, ok := span(v, false)
	return pick(ok, c.size(n), nil)
}

func (c *combiner) strpbrk(v *ir.Value) *ir.Value {
	if n, all, ok := span(v, false); ok {
		return c.found(v, pick(all, -1, n))
	}
	return nil
}

func (c *combiner) atoi(v *ir.Value) *ir.Value { return parseDigits(v, 10) }

func (c *combiner) strtol(v *ir.Value) *ir.Value {
	if base, ok := sizeIn(v.Operand(2)); ok && base >= 2 && base <= 36 && v.Operand(1).Op() == ir.OpNull {
		return parseDigits(v, base)
	}
	return nil
}

// parseDigits reads a constant string that is all one number, and fits the result if that is signed.
// C negates in an unsigned result too, so the bits are the same.
func parseDigits(v *ir.Value, base int) *ir.Value {
	s, _ := fold.String(v.Operand(0))
	n, err := strconv.ParseInt(s, base, min(v.Type().Width(), 64))
	if err != nil {
		return nil
	}
	return ir.ConstInt(v.Type(), n)
}
