// Package analysis caches facts about a function between the passes that run on it.
//
// An analysis is a [Key]. Its result is computed when it is first asked for, and stays until a
// pass changes what it depends on:
//
//	dom := analysis.Dominators.Of(c.Cache)
//
// Each worker has one [Cache], which moves from function to function and hands the memory of old
// results to new ones. So a result must not be held past the end of a pass.
package analysis

import "github.com/ir-opt/iropt/ir"

// A Key names an analysis whose result is a T. Keys are told apart by address.
type Key[T any] struct {
	Name string

	// OnlyCFG says that the result depends on nothing but blocks and edges, and so survives changed
	// instructions.
	OnlyCFG bool

	// Compute overwrites result, which is zero or an outdated result whose memory it should reuse.
	// It may fetch other analyses from c. A result that needs them later holds on to c and fetches
	// them again, since they can be dropped while it is kept.
	Compute func(c *Cache, f *ir.Function, result *T)

	// Check, which may be nil, says how a cached result differs from a fresh one. It is how
	// -verify-each finds a pass that failed to keep the result up to date.
	Check func(cached, fresh *T) error
}

// Of returns the result for the cache's function, and computes it if need be.
func (k *Key[T]) Of(c *Cache) *T {
	e := k.entry(c)
	result := e.result.(*T)
	if !e.valid {
		k.Compute(c, c.function, result)
		e.valid = true
	}
	return result
}

// Cached returns the result if it is at hand, and otherwise nil.
func (k *Key[T]) Cached(c *Cache) *T {
	if e := c.find(k); e != nil && e.valid {
		return e.result.(*T)
	}
	return nil
}

// Keep promises that the running pass keeps the result up to date through all its edits. The
// result then survives whatever change the pass reports. The promise ends with the pass.
func (k *Key[T]) Keep(c *Cache) { k.entry(c).kept = true }

// Invalidate drops the result, and takes back a [Key.Keep].
func (k *Key[T]) Invalidate(c *Cache) {
	if e := c.find(k); e != nil {
		e.valid, e.kept = false, false
	}
}

func (k *Key[T]) entry(c *Cache) *entry {
	e := c.find(k)
	if e == nil {
		e = &entry{key: k, result: new(T), onlyCFG: k.OnlyCFG}
		c.entries = append(c.entries, e)
	}
	return e
}

func (k *Key[T]) name() string { return k.Name }

func (k *Key[T]) check(cached, fresh *Cache) error {
	if k.Check == nil {
		return nil
	}
	return k.Check(k.Cached(cached), k.Of(fresh))
}
