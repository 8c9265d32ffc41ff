package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/di"
)

// debugIntrinsics are the functions that debug records replace, with the arguments that a call needs.
var debugIntrinsics = map[string]debugIntrinsic{
	"llvm.dbg.value":   {kind: ir.RecordValue, args: 3},
	"llvm.dbg.addr":    {kind: ir.RecordValue, args: 3, indirect: true},
	"llvm.dbg.declare": {kind: ir.RecordDeclare, args: 3},
	"llvm.dbg.assign":  {kind: ir.RecordAssign, args: 6},
	"llvm.dbg.label":   {kind: ir.RecordLabel, args: 1},
}

type debugIntrinsic struct {
	kind     ir.RecordKind
	args     int
	indirect bool // the value is the variable's address
}

// DebugInfo brings m's debug info up to date, or drops it if it is of another version or of none. warn, which may be nil,
// is told of that.
func DebugInfo(m *ir.Module, options ir.ReadOptions) *ir.Error {
	if err := replaceDebugIntrinsics(m); err != nil {
		return err
	}
	if version := debuginfo.Version(m); version != debuginfo.CurrentVersion && strip(m, options.Workers) && options.Warn != nil {
		options.Warn(&ir.Error{Source: m.Source, Message: fmt.Sprintf("ignoring debug info with an invalid version (%d)", version)})
	}
	return nil
}

// strip is [debuginfo.Strip] in parallel, since each module without debug info comes here.
func strip(m *ir.Module, workers int) bool {
	functions := m.Functions()
	had := make([]bool, len(functions))
	parallel.For(parallel.Workers(workers), len(functions), func(_, i int) { had[i] = debuginfo.StripFunction(functions[i]) })
	return debuginfo.StripOutsideFunctions(m) || slices.Contains(had, true)
}

// replaceDebugIntrinsics turns the calls of llvm.dbg.* into debug records, and removes those functions. One that is used in any
// other way stays, for the verifier to judge. It is an error if m has such calls and debug records too.
func replaceDebugIntrinsics(m *ir.Module) *ir.Error {
	old := map[*ir.Value]debugIntrinsic{}
	for name, intrinsic := range debugIntrinsics {
		if f := m.Function(name); f != nil && f.IsDeclaration() {
			old[f.Value()] = intrinsic
		}
	}
	if len(old) == 0 {
		return nil
	}
	var calls []ir.Call
	var record *ir.Record
	for _, f := range m.Functions() {
		for v := range f.Instrs() {
			if call, ok := v.AsCall(); ok && v.Op() == ir.OpCall && old[call.Callee()].args > 0 {
				calls = append(calls, call)
			}
			record = cmp.Or(record, v.FirstRecord())
		}
	}
	if record != nil && len(calls) > 0 {
		return &ir.Error{Source: m.Source, Pos: max(record.Pos(), calls[0].Pos()),
			Message: "a module cannot have both debug records and calls of llvm.dbg intrinsics"}
	}
	for _, call := range calls {
		old[call.Callee()].replace(call)
	}
	removeUnused(m, old)
	return nil
}

func removeUnused(m *ir.Module, functions map[*ir.Value]debugIntrinsic) {
	uses := m.IndexUses(nil)
	var unused []*ir.Global
	for f := range functions {
		if g, _ := f.AsGlobal(); len(uses.Of(f)) == 0 {
			unused = append(unused, g)
		}
	}
	m.Remove(unused...)
}

func (d debugIntrinsic) replace(call ir.Call) {
	args := call.AppendArgs(nil)
	if d.kind == ir.RecordValue && len(args) == 4 { // the oldest form has an offset, and only 0 can still be said
		if !args[1].IsZero() {
			call.Erase()
			return
		}
		args = slices.Delete(args, 1, 2)
	}
	if len(args) < d.args || call.HasUses() {
		return
	}
	d.record(call, args).InsertBefore(call.Value)
	call.Erase()
}

func (d debugIntrinsic) record(call ir.Call, args []*ir.Value) *ir.Record {
	r := private.IR.NewRecord(call.Function().Arena(), d.kind, call.Pos())
	if r.Loc = call.Loc(); d.kind == ir.RecordLabel {
		r.Variable = metadataOf(args[0])
		return r
	}
	r.Variable, r.Expression = metadataOf(args[1]), metadataOf(args[2])
	if d.indirect && r.Expression.Is(di.Expression) {
		r.Expression = debuginfo.ExprOf(r.Expression).Append(di.OpDeref).Node(call.Module())
	}
	if list, ok := args[0].AsLocalMetadata(); ok && list.IsList() {
		r.SetValueList(list.Values()...)
	} else if v := valueOf(args[0]); v != nil {
		r.SetValue(v)
	} else {
		r.SetNode(metadataOf(args[0]))
	}
	if d.kind == ir.RecordAssign {
		a := ir.Assignment{ID: metadataOf(args[3]), Address: valueOf(args[4]), AddressExpr: metadataOf(args[5])}
		if a.Address == nil {
			a.AddressNode = metadataOf(args[4])
		}
		r.SetAssignment(a)
	}
	return r
}

// metadataOf returns the metadata that an argument passes, or nil.
func metadataOf(arg *ir.Value) *ir.Metadata {
	n, _ := arg.AsMetadata()
	return n
}

// valueOf returns the one value that an argument wraps in metadata, or nil.
func valueOf(arg *ir.Value) *ir.Value {
	if holder, ok := arg.AsLocalMetadata(); ok && !holder.IsList() {
		return holder.Value(0)
	}
	return metadataOf(arg).Const()
}
