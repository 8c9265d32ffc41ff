package smt

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/ir-opt/iropt/internal/testtool"
)

func newTestSolver(t *testing.T) *Solver {
	s := NewSolver(testtool.Program(t, "z3"))
	t.Cleanup(s.Close)
	return s
}

// randomNode returns an operation on terms of the pool, which has terms of each width up to 4.
func randomNode(random *rand.Rand, pool [][]*Term) node {
	pick := func(width int) *Term { return pool[width][random.IntN(len(pool[width]))] }
	width := 1 + random.IntN(4)
	n := node{op: opNot + op(random.IntN(int(opSExt-opNot)+1)), width: width, args: [3]*Term{pick(width), pick(width)}}
	switch n.op {
	case opNot:
		n.args[1] = nil
	case opIte:
		n.args = [3]*Term{pick(1), pick(width), pick(width)}
	case opEq, opUlt, opSlt:
		n.width = 1
	case opConcat:
		high := 1 + random.IntN(3)
		n.width, n.args = 4, [3]*Term{pick(high), pick(4 - high)}
	case opExtract:
		n.number, n.args = random.Uint64N(uint64(5-width)), [3]*Term{pick(4)}
	case opSExt:
		n.width, n.args = 4, [3]*Term{pick(1 + random.IntN(3))}
	}
	return n
}

func TestSimplificationKeepsMeaning(t *testing.T) {
	solver := newTestSolver(t)
	for seed := range uint64(60) {
		b, random := NewBuilder(1<<20), rand.New(rand.NewPCG(seed, 0))
		pool := make([][]*Term, 5)
		for width := 1; width < len(pool); width++ {
			pool[width] = []*Term{b.Var(width), b.Var(width), b.Uint(width, random.Uint64())}
		}
		differs := b.Bool(false)
		for range 300 {
			n := randomNode(random, pool)
			simple := b.simplify(n)
			if plain := b.intern(n); plain != simple {
				differs = differs.Or(b.intern(node{op: opEq, width: 1, args: [3]*Term{plain, simple}}).Not())
			}
			pool[n.width] = append(pool[n.width][max(0, len(pool[n.width])-5):], simple, pool[n.width][0], b.Var(n.width))
		}
		if found, err := solver.Solve(t.Context(), Query{Formula: differs, Effort: 1e8}); found || err != nil {
			t.Fatalf("seed %d: a difference was found: %v, error: %v", seed, found, err)
		}
	}
}

func TestSolverRecovers(t *testing.T) {
	solver, b := newTestSolver(t), NewBuilder(1000)
	x, y := b.Var(32), b.Var(32)
	hard := Query{Formula: x.UDiv(y).Mul(y).Add(x.URem(y)).Ne(x), Effort: 1000}
	if _, err := solver.Solve(t.Context(), hard); !errors.Is(err, ErrUndecided) {
		t.Errorf("with little effort: %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	hard.Effort = 1e9
	if _, err := solver.Solve(cancelled, hard); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
	f := b.Apply("f) (exit", 8, x)
	if found, err := solver.Solve(t.Context(), Query{Formula: x.Add(x.Like(2)).Is(7).And(f.Is(9)), Effort: 1e6}); !found || err != nil {
		t.Fatalf("found: %v, error: %v", found, err)
	}
	if m, err := solver.Model(t.Context(), f); err != nil || m.Of(x) != x.Like(5) || m.Of(f) != f.Like(9) {
		t.Errorf("wrong model, or error: %v", err)
	}
}
