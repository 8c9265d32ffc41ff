package intern

import (
	"slices"
	"sync"
	"testing"
)

func is(x int) func(*int) bool { return func(y *int) bool { return *y == x } }

func TestOneObjectPerContent(t *testing.T) {
	const n = 1000
	for name, hash := range map[string]func(int) uint64{
		"mixed":           func(x int) uint64 { return Mix(0, uint64(x)) },
		"all in one slot": func(int) uint64 { return 0 },
		"wrapping around": func(x int) uint64 { return ^uint64(x % 3) },
	} {
		var table Table[int]
		if table.Find(hash(0), is(0)) != nil {
			t.Errorf("%s: the empty table has an object", name)
		}
		var objects []*int
		for x := range n {
			objects = append(objects, table.Intern(hash(x), is(x), func() *int { return &x }))
		}
		table.Reserve(100 * n)
		for x, object := range objects {
			again := table.Intern(hash(x), is(x), func() *int { t.Errorf("%s: %d is made twice", name, x); return &x })
			if *object != x || again != object || table.Add(hash(x), is(x), new(x)) != object {
				t.Fatalf("%s: %d has two objects", name, x)
			}
		}
		if table.Find(hash(n), is(n)) != nil || len(slices.Collect(table.All())) != n {
			t.Errorf("%s: the table does not hold just what was added", name)
		}
	}
}

func TestGoroutinesAgreeWhileTheTableGrows(t *testing.T) {
	var table Table[int]
	var results [4][5000]*int
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			for x := range results[i] {
				results[i][x] = table.Intern(Mix(0, uint64(x)), is(x), func() *int { return &x })
			}
		})
	}
	group.Wait()
	for i := range results {
		if results[i] != results[0] {
			t.Errorf("goroutine %d got other objects than the first", i)
		}
	}
}
