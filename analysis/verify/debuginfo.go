package verify

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/di"
)

// The rules here tie debug info to the code. Those of each node in itself are in debuginfo_node.go. Any node that a rule
// looks at may be unchecked yet, so none takes its shape on trust.

// debugState is what the rules of debug info keep from one instruction to the next.
type debugState struct {
	subprogram *ir.Metadata            // of the current function
	lastLoc    *ir.Metadata            // the latest location found to be in it
	arguments  map[uint64]*ir.Metadata // its variables, by argument number
	owners     map[*ir.Metadata]*ir.Metadata
}

// checkDebugModule is called once, when the whole module is checked.
func (c *Checker) checkDebugModule() {
	const unitList = "llvm.dbg.cu"
	c.at = nil
	for _, list := range c.module.NamedMetadata() {
		c.requireDebug(nil, list.Name == unitList || !strings.HasPrefix(list.Name, "llvm.dbg."),
			"the only named metadata that starts with llvm.dbg. is "+unitList)
	}
	for _, unit := range c.module.NamedNodes(unitList) {
		c.requireDebug(unit, unit.Is(di.CompileUnit), unitList+" must list compile units")
	}
	for _, g := range c.module.Variables() {
		c.at = g.Value()
		for kind, n := range g.Value().Attachments() {
			c.requireDebug(n, kind != ir.MDDbg || n.Is(di.GlobalVariableExpression),
				"a variable's !dbg must be a global variable expression")
		}
	}
	attached := map[*ir.Metadata]bool{}
	for _, f := range c.module.Functions() {
		if n := f.Subprogram(); n != nil && !f.IsDeclaration() {
			c.at = f.Value()
			c.requireDebug(n, !attached[n], "a subprogram cannot be attached to more than one function")
			attached[n] = true
		}
	}
}

// checkDebugFunction is called for each declaration and definition, before its instructions.
func (c *Checker) checkDebugFunction(f *ir.Function) {
	n := f.Subprogram()
	c.debug.subprogram, c.debug.lastLoc, c.debug.owners = nil, nil, nil
	if n == nil {
		return
	}
	if f.IsDeclaration() {
		c.requireDebug(n, !n.IsDistinct(), "a declaration's !dbg cannot be distinct")
		return
	}
	count := 0
	for kind := range f.Value().Attachments() {
		if kind == ir.MDDbg {
			count++
		}
	}
	c.requireDebug(n, count == 1, "a function can have only one !dbg")
	if c.requireDebug(n, n.Is(di.Subprogram) && n.IsDistinct(), "a definition's !dbg must be a distinct subprogram") {
		c.debug.subprogram = n
	}
	clear(c.debug.arguments)
}

// checkDebugInstr is called for each instruction that is otherwise sound in itself.
func (c *Checker) checkDebugInstr(v *ir.Value) {
	if loc := v.Loc(); loc == nil {
		if c.debug.subprogram != nil && v.Op().IsCall() {
			c.checkCallWithoutLocation(ir.Call{Value: v})
		}
	} else if loc != c.debug.lastLoc && c.checkLocation(loc) && loc.Int(di.FieldAtomGroup) != 0 {
		c.requireDebug(loc, c.owner(loc.Ref(di.FieldScope)).Int(di.FieldKeyInstructions) != 0,
			"a location can have an atomGroup only if its subprogram has keyInstructions")
	}
	if v.HasAttachments() {
		c.checkDebugAttachments(v)
	}
	for r := v.FirstRecord(); r != nil; r = r.Next() {
		c.require(v.Op() != ir.OpPhi, "a debug record cannot stand before a phi")
		c.checkRecord(r)
	}
}

// checkLocation checks a location that the current function uses, and reports whether it is one.
func (c *Checker) checkLocation(loc *ir.Metadata) bool {
	if !c.requireDebug(loc, loc.Is(di.Location), "a debug location must be a DILocation") {
		return false
	}
	c.followMetadata(loc, true)
	if c.debug.lastLoc = loc; c.debug.subprogram != nil {
		c.requireDebug(loc, c.owner(loc) == c.debug.subprogram, "a location is not in its function's subprogram")
	}
	return true
}

func (c *Checker) checkCallWithoutLocation(call ir.Call) {
	callee := call.Target()
	// Another goroutine may be changing the callee's subprogram, unless the module is at rest.
	if callee != nil && c.seesModule() && !callee.IsDeclaration() && callee.Subprogram() != nil {
		c.requireDebug(nil, callee.IsInterposable(),
			"a call that can be inlined needs a !dbg location when both functions have debug info")
	}
}

func (c *Checker) checkDebugAttachments(v *ir.Value) {
	if id := v.Metadata(ir.MDAssignID); id != nil {
		call, isCall := v.AsCall()
		assigns := v.Op() == ir.OpAlloca || v.Op() == ir.OpStore || isCall && call.Target() != nil && call.Target().IsIntrinsic()
		c.requireDebug(id, assigns, "only an alloca, a store or a call of an intrinsic can have a !DIAssignID")
	}
	if loop := v.Metadata(ir.MDLoop); loop != nil {
		for _, operand := range loop.Operands() {
			if operand.Is(di.Location) {
				c.checkLocation(operand)
			}
		}
	}
}

func (c *Checker) checkRecord(r *ir.Record) {
	if r.Kind == ir.RecordLabel {
		c.requireDebug(r.Variable, r.Variable.Is(di.Label), "#dbg_label must name a label")
	} else {
		c.checkRecordValues(r)
		c.requireDebug(r.Variable, r.Variable.Is(di.LocalVariable), "a debug record must name a local variable")
		c.checkRecordExpression(r.Expression)
	}
	if r.Kind == ir.RecordAssign {
		a := r.Assignment()
		c.requireDebug(a.ID, a.ID.Is(di.AssignID), "#dbg_assign must name a DIAssignID")
		c.requireDebug(a.AddressNode, a.Address != nil || isEmptyTuple(a.AddressNode), "the address of #dbg_assign must be a value")
		c.checkRecordValue(a.Address)
		c.checkRecordExpression(a.AddressExpr)
	}
	c.followMetadata(r.Variable, true)
	if !c.checkLocation(r.Loc) || c.debugFault != nil {
		return
	}
	c.requireDebug(r.Variable, c.owner(r.Variable.Ref(di.FieldScope)) == c.owner(r.Loc.Ref(di.FieldScope)),
		"what a debug record names and its location must be in the same subprogram")
	if r.Kind != ir.RecordLabel {
		c.checkFragment(r.Variable, r.Expression)
		c.checkEntryValue(r)
		c.checkArgumentVariable(r)
	}
}

func isEmptyTuple(n *ir.Metadata) bool { return n.Is(di.Tuple) && n.NumOperands() == 0 }

func (c *Checker) checkRecordValues(r *ir.Record) {
	c.requireDebug(r.Node(), r.NumValues() > 0 || r.IsList() || r.Node().IsNode() && r.Node().NumOperands() == 0,
		"a debug record must start with a value, a DIArgList or !{}")
	for i := range r.NumValues() {
		c.require(r.Value(i) != nil, "a debug record lacks a value")
		c.checkRecordValue(r.Value(i))
	}
	if r.Kind == ir.RecordDeclare && r.NumValues() == 1 && !r.IsList() {
		t := r.Value(0).Type()
		c.requireDebug(r.Variable, t.IsPointer() || t.IsInt(), "the address of #dbg_declare must be a pointer or an integer")
	}
}

func (c *Checker) checkRecordValue(v *ir.Value) {
	c.require(v == nil || !v.IsLocal() || v.Function() == c.fn, "a debug record names a value that is not in this function")
}

func (c *Checker) checkRecordExpression(n *ir.Metadata) {
	c.requireDebug(n, n.Is(di.Expression) && di.IsValidExpression(n.Ints()), "a debug record needs a well-formed DIExpression")
}

func (c *Checker) checkFragment(variable, expression *ir.Metadata) {
	offset, size, ok := di.Fragment(expression.Ints())
	if !ok || variable.Int(di.FieldFlags)&di.FlagArtificial != 0 { // clang makes artificial variables of unions' members
		return
	}
	if bits, known := debuginfo.VariableBits(variable); known {
		c.requireDebug(variable, size <= bits && offset <= bits-size, "a fragment lies outside its variable")
		c.requireDebug(variable, size != bits, "a fragment covers all of its variable")
	}
}

func (c *Checker) checkEntryValue(r *ir.Record) {
	if debuginfo.ExprOf(r.Expression).Has(di.OpEntryValue) && r.NumValues() > 0 {
		v := r.Value(0)
		c.requireDebug(r.Expression, v.IsUndefOrPoison() || v.ArgAttrs().Has(ir.AttrSwiftAsync),
			"only a swiftasync argument can have an entry value")
	}
}

func (c *Checker) checkArgumentVariable(r *ir.Record) {
	number := r.Variable.Int(di.FieldArg)
	if number == 0 || c.debug.subprogram == nil || r.Loc.Ref(di.FieldInlinedAt) != nil {
		return
	}
	if c.debug.arguments == nil {
		c.debug.arguments = map[uint64]*ir.Metadata{}
	}
	earlier := c.debug.arguments[number]
	c.requireDebug(r.Variable, earlier == nil || earlier == r.Variable, "two variables describe the same argument")
	c.debug.arguments[number] = r.Variable
}

// outward returns what is around a location or block: the call that it is inlined at, or else its scope.
func outward(n *ir.Metadata) *ir.Metadata {
	switch {
	case n.Is(di.Location) && n.Ref(di.FieldInlinedAt) != nil:
		return n.Ref(di.FieldInlinedAt)
	case n.Is(di.Location), n.Is(di.LexicalBlock), n.Is(di.LexicalBlockFile):
		return n.Ref(di.FieldScope)
	}
	return nil
}

// owner returns the subprogram that going outward from n ends at, or nil if it ends elsewhere or never.
func (c *Checker) owner(n *ir.Metadata) *ir.Metadata {
	const short = 24
	for range short {
		if n == nil || n.Is(di.Subprogram) {
			return n
		}
		n = outward(n)
	}
	// The ends of long chains are remembered, so that they are not followed again for each instruction.
	if c.debug.owners == nil {
		c.debug.owners = map[*ir.Metadata]*ir.Metadata{}
	}
	var path []*ir.Metadata
	for n != nil && !n.Is(di.Subprogram) {
		if owner, known := c.debug.owners[n]; known {
			n = owner
			break
		}
		c.debug.owners[n] = nil // which is the answer if the chain comes back here
		path, n = append(path, n), outward(n)
	}
	for _, passed := range path {
		c.debug.owners[passed] = n
	}
	return n
}
