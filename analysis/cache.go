package analysis

import (
	"fmt"

	"github.com/ir-opt/iropt/ir"
)

// A Cache holds the analyses of one function at a time, for one goroutine. The zero value is ready
// for [Cache.Reset].
type Cache struct {
	function *ir.Function
	entries  []*entry // so few that searching beats hashing, and keys need no registry
	scratch  []any
	target   *Target
}

type entry struct {
	key                  untypedKey
	result               any // a pointer to the key's T
	valid, kept, onlyCFG bool
}

type untypedKey interface {
	name() string
	check(cached, fresh *Cache) error
}

// NewCache returns an empty cache for f.
func NewCache(f *ir.Function) *Cache { return &Cache{function: f} }

// Function returns the function that the results are about.
func (c *Cache) Function() *ir.Function { return c.function }

// Reset drops all results and turns the cache to f.
func (c *Cache) Reset(f *ir.Function) {
	c.function = f
	for _, e := range c.entries {
		e.valid, e.kept = false, false
	}
}

// InstructionsChanged drops the results that depend on instructions, except the kept ones. A pass
// calls it only to fetch fresh results after its own edits: the pipeline calls it between passes.
func (c *Cache) InstructionsChanged() {
	for _, e := range c.entries {
		e.valid = e.valid && (e.kept || e.onlyCFG)
	}
}

// CFGChanged is like [Cache.InstructionsChanged], but drops all results except the kept ones.
func (c *Cache) CFGChanged() {
	for _, e := range c.entries {
		e.valid = e.valid && e.kept
	}
}

// EndPass ends the promises made by [Key.Keep].
func (c *Cache) EndPass() {
	for _, e := range c.entries {
		e.kept = false
	}
}

// Check computes the cached results again in spare, and returns an error for one that differs.
func (c *Cache) Check(spare *Cache) error {
	spare.Reset(c.function)
	var first error
	firstName := "" // the order of entries depends on what this worker did before, so go by name
	for _, e := range c.entries {
		if name := e.key.name(); e.valid && (first == nil || name < firstName) {
			if err := e.key.check(c, spare); err != nil {
				first, firstName = fmt.Errorf("the cached analysis '%s' is out of date: %w", name, err), name
			}
		}
	}
	return first
}

func (c *Cache) find(key untypedKey) *entry {
	for _, e := range c.entries {
		if e.key == key {
			return e
		}
	}
	return nil
}

// Scratch returns the cache's one T, which starts as zero and is never cleared: working memory
// that is reused from function to function. T should be a type private to its user.
func Scratch[T any](c *Cache) *T {
	for _, s := range c.scratch {
		if s, ok := s.(*T); ok {
			return s
		}
	}
	s := new(T)
	c.scratch = append(c.scratch, s)
	return s
}
