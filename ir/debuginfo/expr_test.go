package debuginfo

import (
	"slices"
	"testing"

	"github.com/ir-opt/iropt/ir/di"
)

func TestExprEdits(t *testing.T) {
	const plus, value, fragment, arg = di.OpPlusUconst, di.OpStackValue, di.OpFragment, di.OpArg
	narrow := func(e Expr, offset, size uint64) Expr {
		if narrowed, ok := e.WithFragment(offset, size); ok {
			return narrowed
		}
		return nil
	}
	for name, c := range map[string]struct{ got, want Expr }{
		"negative offset":       {Offset(-4), Expr{di.OpConstu, 4, di.OpMinus}},
		"value before fragment": {Expr{plus, value, fragment, 0, 8}.AsValue(), Expr{plus, value, value, fragment, 0, 8}},
		"already a value":       {Expr{value}.AsValue(), Expr{value}},
		"append":                {Expr{value, fragment, 0, 8}.Append(di.OpNot), Expr{di.OpNot, value, fragment, 0, 8}},
		"prepend":               {Expr{di.OpDeref}.Prepend(0, plus, 1), Expr{plus, 1, di.OpDeref}},
		"prepend to one operand": {Expr{arg, 0, arg, 1, di.OpPlus}.Prepend(1, di.OpNot),
			Expr{arg, 0, arg, 1, di.OpNot, di.OpPlus}},
		"nested fragment":       {narrow(Expr{fragment, 32, 32}, 8, 16), Expr{fragment, 40, 16}},
		"fragment out of range": {narrow(Expr{fragment, 32, 32}, 24, 16), nil},
		"fragment of a sum":     {narrow(Expr{plus, 1, value}, 0, 8), nil},
		"fragment of a load":    {narrow(Expr{plus, 1, di.OpDeref, value}, 0, 8), Expr{plus, 1, di.OpDeref, value, fragment, 0, 8}},
		"sums join":             {Expr{plus, 1, di.OpConstu, 2, di.OpPlus, value}.Simplify(), Expr{plus, 3, value}},
		"identities go":         {Expr{di.OpConstu, 1, di.OpMul, plus, 0, di.OpDeref}.Simplify(), Expr{di.OpDeref}},
		"overflow stays apart":  {Expr{plus, 1 << 63, plus, 1 << 63}.Simplify(), Expr{plus, 1 << 63, plus, 1 << 63}},
		"a load keeps apart":    {Expr{plus, 1, di.OpDeref, plus, 2}.Simplify(), Expr{plus, 1, di.OpDeref, plus, 2}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
