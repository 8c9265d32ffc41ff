package instcombine

// The functions of the C library that write to memory or to a stream.

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// transfer calls llvm.memcpy or llvm.memmove, and returns the destination.
func (c *combiner) transfer(id intrinsic.ID, to, from, n *ir.Value) *ir.Value {
	c.b.Intrinsic(id, []*ir.Type{to.Type(), from.Type(), n.Type()}, to, from, n, to.Module().Bool(false))
	return to
}

// fill calls llvm.memset, and returns the destination.
func (c *combiner) fill(to, value, n *ir.Value) *ir.Value {
	m := to.Module()
	c.b.Intrinsic(intrinsic.Memset, []*ir.Type{to.Type(), n.Type()}, to, c.resize(ir.OpZExt, value, m.Int(8)), n, m.Bool(false))
	return to
}

func (c *combiner) memcpy(v *ir.Value) *ir.Value {
	return c.transfer(intrinsic.Memcpy, v.Operand(0), v.Operand(1), v.Operand(2))
}

func (c *combiner) memmove(v *ir.Value) *ir.Value {
	return c.transfer(intrinsic.Memmove, v.Operand(0), v.Operand(1), v.Operand(2))
}

func (c *combiner) memset(v *ir.Value) *ir.Value {
	return c.fill(v.Operand(0), v.Operand(1), v.Operand(2))
}

func (c *combiner) mempcpy(v *ir.Value) *ir.Value {
	return c.gep(ir.InBounds|ir.NUSW, v.Module().Int(8), c.memcpy(v), v.Operand(2))
}

func (c *combiner) bcopy(v *ir.Value) *ir.Value {
	c.transfer(intrinsic.Memmove, v.Operand(1), v.Operand(0), v.Operand(2))
	return v
}

func (c *combiner) bzero(v *ir.Value) *ir.Value {
	c.fill(v.Operand(0), c.size(0), v.Operand(1))
	return v
}

// fortified is for a function that first checks its third argument against the room given by its fourth.
func fortified(plain rewrite) rewrite {
	return func(c *combiner, v *ir.Value) *ir.Value {
		if fits := c.simplify.Compare(ir.ULE, 0, v.Operand(2), v.Operand(3)); fits == nil || !fits.IsOne() {
			return nil
		}
		return plain(c, v)
	}
}

func (c *combiner) checkedStrcpy(v *ir.Value) *ir.Value {
	room, _ := sizeIn(v.Operand(2))
	if s, ok := fold.String(v.Operand(1)); ok && len(s) < room {
		return c.strcpy(v)
	} else if v.Operand(2).IsAllOnes() {
		return c.callLibrary("strcpy", v.Type(), v.Operand(0), v.Operand(1))
	}
	return nil
}

// copyString copies a constant string with its terminator, and returns its length.
func (c *combiner) copyString(to, from *ir.Value) (n int, ok bool) {
	s, ok := fold.String(from)
	if ok {
		c.transfer(intrinsic.Memcpy, to, from, c.size(len(s)+1))
	}
	return len(s), ok
}

func (c *combiner) strcpy(v *ir.Value) *ir.Value {
	_, ok := c.copyString(v.Operand(0), v.Operand(1))
	return pick(ok, v.Operand(0), nil)
}

func (c *combiner) stpcpy(v *ir.Value) *ir.Value {
	if n, ok := c.copyString(v.Operand(0), v.Operand(1)); ok {
		return c.found(v, n)
	}
	return nil
}

func (c *combiner) strncpy(v *ir.Value) *ir.Value {
	n, isConstant := sizeIn(v.Operand(2))
	switch s, known := fold.String(v.Operand(1)); {
	case isConstant && n == 0:
		return v.Operand(0)
	case known && s == "":
		return c.fill(v.Operand(0), c.size(0), v.Operand(2))
	case known && isConstant && n <= len(s)+1:
		return c.memcpy(v)
	}
	return nil
}

func (c *combiner) strcat(v *ir.Value) *ir.Value {
	to := v.Operand(0)
	if s, ok := fold.String(v.Operand(1)); !ok || s == "" {
		return pick(ok, to, nil)
	}
	length := c.callLibrary("strlen", c.library.Size(), to)
	if length != nil {
		c.copyString(c.gep(ir.InBounds|ir.NUSW, v.Module().Int(8), to, length), v.Operand(1))
	}
	return done(length, to)
}

// printed returns what a format at argument i prints, if that is the string at a pointer or one char.
func printed(v *ir.Value, i int) (text, char *ir.Value) {
	format, ok := fold.String(v.Operand(i))
	hasArgument := ir.Call{Value: v}.NumArgs() > i+1
	switch {
	case ok && !strings.Contains(format, "%"):
		return v.Operand(i), nil
	case format == "%s" && hasArgument && v.Operand(i+1).Type() == v.Operand(i).Type():
		return v.Operand(i + 1), nil
	case format == "%c" && hasArgument && v.Operand(i+1).Type() == v.Type():
		return nil, v.Operand(i + 1)
	}
	return nil, nil
}

func (c *combiner) printf(v *ir.Value) *ir.Value {
	if v.HasUses() {
		return nil
	}
	text, char := printed(v, 0)
	if char != nil {
		return done(c.callLibrary("putchar", v.Type(), char), v)
	} else if text == nil {
		if format, _ := fold.String(v.Operand(0)); format == "%s\n" && (ir.Call{Value: v}).NumArgs() > 1 {
			return done(c.callLibrary("puts", v.Type(), v.Operand(1)), v)
		}
		return nil
	}
	s, ok := fold.String(text)
	switch line, endsLine := strings.CutSuffix(s, "\n"); {
	case ok && s == "":
		return v
	case len(s) == 1:
		return done(c.callLibrary("putchar", v.Type(), ir.ConstInt(v.Type(), int64(s[0]))), v)
	case endsLine && c.library.Has(c.f, "puts") && c.f.Name() != "puts":
		return done(c.callLibrary("puts", v.Type(), c.stringConstant(line, text.Type())), v)
	}
	return nil
}

// stringConstant returns a pointer of type t to a new C string.
func (c *combiner) stringConstant(s string, t *ir.Type) *ir.Value {
	init := ir.ConstData(ir.ArrayOf(t.Module().Int(8), uint64(len(s)+1)), s+"\x00")
	g := ir.NewGlobal(ir.OpVariable, "str", init.Type(), t.AddrSpace())
	g.SetInit(init)
	g.MakeLocal(ir.Private)
	g.Constant, g.UnnamedAddr, g.Align = true, ir.GloballyUnnamed, 1
	c.f.AddHelper(g)
	return g.Value()
}

func (c *combiner) fprintf(v *ir.Value) *ir.Value {
	switch text, char := printed(v, 1); {
	case v.HasUses():
	case char != nil:
		return done(c.callLibrary("fputc", v.Type(), char, v.Operand(0)), v)
	case text != nil:
		return done(c.callLibrary("fputs", v.Type(), text, v.Operand(0)), v)
	}
	return nil
}

func (c *combiner) fputs(v *ir.Value) *ir.Value {
	s, ok := fold.String(v.Operand(0))
	if !ok || v.HasUses() || c.f.Has(ir.AttrOptSize) {
		return nil
	}
	return done(c.callLibrary("fwrite", c.library.Size(), v.Operand(0), c.size(len(s)), c.size(1), v.Operand(1)), v)
}

func (c *combiner) fwrite(v *ir.Value) *ir.Value {
	size, count := v.Operand(1), v.Operand(2)
	if size.IsZero() || count.IsZero() {
		return c.size(0)
	}
	if s, _ := fold.Bytes(v.Operand(0)); s != "" && size.IsOne() && count.IsOne() && !v.HasUses() {
		return done(c.callLibrary("fputc", c.library.Int(), ir.ConstInt(c.library.Int(), int64(s[0])), v.Operand(3)), v)
	}
	return nil
}

func (c *combiner) sprintf(v *ir.Value) *ir.Value {
	text, _ := printed(v, 1)
	if text == nil {
		return nil
	}
	if n, ok := c.copyString(v.Operand(0), text); ok {
		return ir.ConstInt(v.Type(), int64(n))
	} else if !v.HasUses() {
		return done(c.callLibrary("strcpy", text.Type(), v.Operand(0), text), v)
	}
	return nil
}

func (c *combiner) snprintf(v *ir.Value) *ir.Value {
	text, _ := printed(v, 2)
	room, isConstant := sizeIn(v.Operand(1))
	// POSIX has more room than the largest int be an error.
	if text == nil || !isConstant || room >= 1<<(v.Type().Width()-1)-1 {
		return nil
	}
	s, ok := fold.String(text)
	if !ok || room > 0 && room <= len(s) {
		return nil
	}
	if room > 0 {
		c.copyString(v.Operand(0), text)
	}
	return ir.ConstInt(v.Type(), int64(len(s)))
}
