package globalopt

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// A variable is all that the module does with a local global variable.
type variable struct {
	*ir.Global
	escapes, compared bool
	copiedFrom        bool
	changed           bool // by a write that may differ from the initializer
	loads, writes     []*ir.Value
}

func survey(g *ir.Global, index *ir.UseIndex) variable {
	v := variable{Global: g}
	seen := map[*ir.Value]bool{}
	for pointers := []*ir.Value{g.Value()}; len(pointers) > 0 && !v.escapes; pointers = pointers[1:] {
		follow := func(u *ir.Use) {
			if u == nil {
				v.escapes = true
			} else if v.note(u) && !seen[u.User()] {
				seen[u.User()], pointers = true, append(pointers, u.User())
			}
		}
		for _, use := range index.Of(pointers[0]) {
			follow(use.Operand)
		}
		for u := range pointers[0].Uses() {
			follow(u)
		}
	}
	return v
}

// note records one use of a pointer into the variable, and reports whether its result is another.
func (v *variable) note(u *ir.Use) (derives bool) {
	user := u.User()
	access, isAccess := user.AsAccess()
	mem, isMem := user.AsMemIntrinsic()
	switch op := user.Operator(); {
	case op == ir.OpGEP || op == ir.OpAddrSpaceCast || user.Intrinsic() == intrinsic.ThreadLocalAddress:
		return true
	case op == ir.OpICmp:
		v.compared = true
	case user.IsInstruction() && (user.IsVolatile() || user.Ordering() > ir.Monotonic || user.Function().Has(ir.AttrOptNone)):
		v.escapes = true
	case op == ir.OpLoad:
		v.loads = append(v.loads, user)
	case isAccess && op == ir.OpStore && access.PointerUse() == u:
		v.writes = append(v.writes, user)
		v.changed = v.changed || u.Value() != v.Value() || access.Stored() != v.Init()
	case isMem && u.Index() == 0:
		v.writes, v.changed = append(v.writes, user), true
	case isMem && !mem.IsSet() && u.Index() == 1:
		v.copiedFrom = true
	default:
		v.escapes = true
	}
	return false
}

// improve returns how many edits it made. An instruction that it meets may have gone with another variable.
func (v variable) improve(c *pipeline.Context) (edits int) {
	if v.escapes {
		return 0
	}
	if !v.compared && v.UnnamedAddr != ir.GloballyUnnamed {
		v.UnnamedAddr, edits = ir.GloballyUnnamed, 1
	}
	if v.changed && (len(v.loads) > 0 || v.copiedFrom) {
		return edits
	}
	var eraser local.Eraser
	for _, write := range v.writes {
		if write.Block() != nil {
			edits += eraser.Erase(write)
			c.Count("stores removed", 1)
		}
	}
	wasConstant, needsWriting := v.Constant, false
	v.Constant = v.Constant || v.Section == ""
	for _, load := range v.loads {
		if load.Block() == nil {
			continue
		}
		if known := fold.Load(load.Operand(0), load.Type()); known != nil {
			load.ReplaceAllUsesWith(known)
			edits += eraser.Erase(load)
		} else if load.IsAtomic() {
			needsWriting = true // it may become a compare-and-swap, which faults on a read-only page
		}
	}
	if v.Constant = wasConstant || v.Constant && !needsWriting; v.Constant != wasConstant {
		edits++
		c.Count("variables made constant", 1)
	}
	return edits
}
