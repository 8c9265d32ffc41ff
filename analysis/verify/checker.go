package verify

import (
	"fmt"

	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/target"
)

// A Checker verifies functions one after another, reusing its memory and what it has found to be
// sound. The zero value is ready. It is for one goroutine at a time.
type Checker struct {
	module *ir.Module
	triple target.Triple
	walk   *walk // nil unless the whole module is being checked

	fn         *ir.Function
	at         *ir.Value // the instruction or global that a fault is blamed on
	debugFault *ir.Error

	body  bodyState
	debug debugState
	known knownSound

	metadataStack []*ir.Metadata
}

// knownSound holds the immutable, interned things that need no second look.
type knownSound struct {
	attrLists  memo[attrUse]
	fnAttrs    memo[*ir.AttrSet]
	calls      memo[callKind]
	intrinsics memo[*ir.Function]
	constants  map[*ir.Value]bool
	typeUses   map[*ir.Type]typeUse
	roles      []role // by metadata ID
}

func (c *Checker) bind(m *ir.Module) {
	c.module, c.triple = m, target.Parse(m.Triple)
	c.forget()
}

func (c *Checker) forget() {
	c.known = knownSound{constants: map[*ir.Value]bool{}, typeUses: map[*ir.Type]typeUse{}}
}

// seesModule reports whether the module is at rest, so that any function's body may be read.
func (c *Checker) seesModule() bool { return c.walk != nil }

// An abort carries a fault up to run. Unwinding lets each rule be one line, and rely on those before it.
type abort struct{ fault *ir.Error }

func (c *Checker) run(check func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			c.forget() // things are noted as sound when their check begins
			err = r.fault
		default:
			panic(r)
		}
	}()
	c.fn, c.at, c.debugFault = nil, nil, nil
	if check(); c.debugFault != nil {
		return &DebugInfoError{c.debugFault}
	}
	return nil
}

// require ends the check with a fault unless ok. Messages with arguments go through failf, so that
// sound IR does not pay for them.
func (c *Checker) require(ok bool, message string) {
	if !ok {
		c.fail(message)
	}
}

//go:noinline
func (c *Checker) fail(message string) { panic(abort{c.fault(nil, message)}) }

func (c *Checker) failf(format string, args ...any) { c.fail(fmt.Sprintf(format, args...)) }

// requireOf is require for a rule about a metadata node, which is shown too.
func (c *Checker) requireOf(n *ir.Metadata, ok bool, message string) {
	if !ok {
		panic(abort{c.fault(n, message)})
	}
}

// requireDebug notes a fault in debug info unless ok, and returns ok. The check goes on, since a
// fault in the IR proper comes first. n may be nil.
func (c *Checker) requireDebug(n *ir.Metadata, ok bool, message string) bool {
	if !ok && c.debugFault == nil {
		c.debugFault = c.fault(n, message)
	}
	return ok
}

// fault blames the current instruction or global, and the node n unless that is nil. Values are
// printed through fmt, which survives one that is too broken to print itself.
func (c *Checker) fault(n *ir.Metadata, message string) *ir.Error {
	e := &ir.Error{Source: c.module.Source, Message: message}
	detail := func(format string, args ...any) {
		if e.Detail != "" {
			e.Detail += "\n"
		}
		e.Detail += fmt.Sprintf(format, args...)
	}
	if n != nil {
		e.Pos = n.Pos()
		detail("  %v", n)
	}
	if c.at != nil && e.Pos == 0 {
		e.Pos = c.at.Pos()
	}
	if c.at != nil && c.at.IsInstruction() {
		detail("  %v", c.at)
	}
	switch {
	case c.fn != nil:
		detail("in function @%s", ir.AppendName(nil, c.fn.Name()))
	case c.at != nil:
		detail("in @%s", ir.AppendName(nil, c.at.Name()))
	}
	return e
}

// A memo remembers recent keys, each in the one slot that its hash picks. Forgetting one costs a
// second check and no more.
type memo[K comparable] struct{ slots [1024]K }

// seen reports whether key, which must not be the zero K, is remembered, and remembers it.
func (m *memo[K]) seen(hash uint64, key K) bool {
	slot := m.slot(hash)
	if *slot == key {
		return true
	}
	*slot = key
	return false
}

func (m *memo[K]) slot(hash uint64) *K { return &m.slots[hash>>32%uint64(len(m.slots))] }

func hashOf[T any](p *T) uint64 { return intern.MixPointer(0, p) }
