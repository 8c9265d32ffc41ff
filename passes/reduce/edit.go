package reduce

import (
	"iter"

	"github.com/ir-opt/iropt/ir"
)

// An edit is one way to make a module simpler. It need not keep the meaning, and what it leaves
// invalid is never tested. But no series of edits may lead back to where it began.
type edit struct {
	removes string
	apply   func(*ir.Module, picker)
}

// A picker is asked once for each place at which an edit applies, in an order that depends only on
// the module, and says whether to make the edit there.
type picker func() bool

// edits begins with those that remove the most for each test.
var edits = []edit{
	{"debug info", stripDebugInfo},
	{"unreachable globals", removeUnreachableGlobals},
	{"aliases", declareAliases},
	{"function bodies", removeBodies},
	{"initializers", removeInitializers},
	{"unused globals", removeUnusedGlobals},
	{"named metadata", removeNamedMetadata},
	{"unwind edges", inFunctions(removeUnwindEdges)},
	{"blocks", inFunctions(removeBlocks)},
	{"later successors", inFunctions(keepSuccessor(func(*ir.Block) int { return 0 }))},
	{"earlier successors", inFunctions(keepSuccessor(func(b *ir.Block) int { return b.NumSuccs() - 1 }))},
	{"switch cases", inFunctions(removeCases)},
	{"jumps", inFunctions(mergeBlocks)},
	{"instructions", inFunctions(replaceInstrs(zeroOf))},
	{"intermediate values", inFunctions(replaceInstrs(operandOfSameType))},
	{"instructions, for arguments", instrsToArguments},
	{"empty blocks", inFunctions(bypassBlocks)},
	{"operands", inFunctions(zeroOperands)},
	{"arguments", removeArguments},
	{"results", removeResults},
	{"unused globals", removeUnusedGlobals},
	{"elements of initializers", zeroElements},
	{"debug records", inFunctions(removeRecords)},
	{"attached metadata", removeAttachments},
	{"elements of metadata", removeListElements},
	{"fields of debug info", removeDebugFields},
	{"attributes", removeAttributes},
	{"operand bundles", inFunctions(removeBundles)},
	{"flags", inFunctions(removeFlags)},
	{"properties of globals", removeProperties},
	{"properties of the module", removeHeader},
}

// inFunctions applies an edit to each function that has a body.
func inFunctions(apply func(*ir.Function, picker)) func(*ir.Module, picker) {
	return func(m *ir.Module, pick picker) {
		for _, f := range m.Functions() {
			if !f.IsDeclaration() {
				apply(f, pick)
			}
		}
	}
}

// picked returns the items that an edit applies to and that are picked.
func picked[T any](items iter.Seq[T], pick picker, applies func(T) bool) (list []T) {
	for item := range items {
		if applies(item) && pick() {
			list = append(list, item)
		}
	}
	return list
}

// reset clears a field if it is set and picked.
func reset[T comparable](field *T, pick picker) {
	if zero := *new(T); *field != zero && pick() {
		*field = zero
	}
}

// zero returns the plainest constant of a type.
func zero(t *ir.Type) *ir.Value {
	if t.Kind() == ir.TargetType {
		return ir.Poison(t)
	}
	return ir.Zero(t)
}
