package smt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os/exec"
	"strings"
	"time"

	"github.com/ir-opt/iropt/ir/apint"
)

// ErrUndecided says that the solver spent its effort without finding an answer.
var ErrUndecided = errors.New("the solver reached its limit")

// Backstops for the phases of z3 that do not count their work.
const (
	memoryLimit  = "-memory:1500" // megabytes
	minPatience  = 20 * time.Second
	timePerStep  = 2 * time.Microsecond
	endOfReply   = "done"
	openingLines = "(set-option :rewriter.hi_fp_unspecified true)\n(push)\n"
)

// A Solver is a z3 process that answers one query after another, for one
// goroutine. It starts when first needed, and again after a failure.
type Solver struct {
	program string
	process *exec.Cmd
	in      io.Writer
	out     *bufio.Scanner
	script  script
	used    bool
}

// NewSolver returns a solver that runs the z3 at that path.
func NewSolver(program string) *Solver { return &Solver{program: program} }

// Close ends the process.
func (s *Solver) Close() {
	if s.process != nil {
		// Both fail only because the process has ended, which is what is wanted.
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
	}
	*s = Solver{program: s.program}
}

// IsFresh reports whether the solver has had no query since it was made or closed.
// Earlier queries steer z3's search, so only a fresh one always finds the same model.
func (s *Solver) IsFresh() bool { return !s.used }

func (s *Solver) start() error {
	process := exec.Command(s.program, "-in", "-smt2", memoryLimit)
	in, err := process.StdinPipe()
	if err != nil {
		return err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	s.process, s.in, s.out = process, in, bufio.NewScanner(out)
	s.out.Buffer(nil, 1<<28)
	s.script.WriteString(openingLines)
	return nil
}

// exchange sends the script and returns the reply. The process is closed on failure.
func (s *Solver) exchange(ctx context.Context, effort int) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, minPatience+time.Duration(effort)*timePerStep)
	defer cancel()
	process := s.process.Process
	defer context.AfterFunc(ctx, func() { _ = process.Kill() })()

	fmt.Fprintf(&s.script, "(echo %q)\n", endOfReply)
	written := make(chan struct{})
	go func() { // apart from the reading, so that a flood of messages cannot block both sides
		_, _ = s.script.WriteTo(s.in) // a failure shows as a missing reply
		close(written)
	}()
	var reply strings.Builder
	complete := false
	for !complete && s.out.Scan() {
		line := strings.Trim(s.out.Text(), "\"\r")
		if complete = line == endOfReply; !complete {
			reply.WriteString(line)
		}
	}
	if !complete {
		_ = process.Kill()
	}
	<-written
	if complete {
		return reply.String(), nil
	}
	s.Close()
	if ctx.Err() != nil {
		return "", fmt.Errorf("the solver was stopped: %w", ctx.Err())
	}
	return "", fmt.Errorf("the solver ended without an answer %.200s", reply.String())
}

// A Query asks for values that make a formula true.
type Query struct {
	Formula *Term
	// ForAll are variables for all of whose values the formula must hold.
	ForAll []*Term
	// Effort bounds the solver's steps, which unlike time are the same on each run.
	Effort int
}

// Solve reports whether the query has a solution, which [Solver.Model] then gives.
func (s *Solver) Solve(ctx context.Context, q Query) (bool, error) {
	if q.Formula.IsZero() {
		return false, nil
	}
	if s.process == nil {
		if err := s.start(); err != nil {
			return false, fmt.Errorf("cannot start the solver: %w", err)
		}
	}
	s.used = true
	s.script.declared, s.script.floats, s.script.functions = map[string]bool{}, false, false
	s.script.WriteString("(pop)(push)\n")
	s.script.assert(q.Formula, q.ForAll)
	fmt.Fprintf(&s.script, "(set-option :rlimit %d)(check-sat-using %s)(set-option :rlimit 0)\n", max(q.Effort, 1), s.tactic(q))
	switch reply, err := s.exchange(ctx, q.Effort); {
	case err != nil:
		return false, err
	case reply == "sat" || reply == "unsat":
		return reply == "sat", nil
	case strings.HasSuffix(reply, "unknown") || strings.Contains(reply, "resource limit") || strings.Contains(reply, "canceled"):
		s.Close() // z3 does not always recover from an interrupted search
		return false, ErrUndecided
	default:
		s.Close()
		return false, fmt.Errorf("the solver answered %.200s", reply)
	}
}

// tactic names a strategy. The default one costs several times more on small queries.
func (s *Solver) tactic(q Query) string {
	switch {
	case len(q.ForAll) > 0:
		return "(then simplify smt)"
	case s.script.floats && s.script.functions:
		return "(then simplify fpa2bv simplify smt)"
	case s.script.floats:
		return "(then simplify fpa2bv simplify (cond is-qfbv qfbv smt))"
	case s.script.functions:
		return "(then simplify propagate-values solve-eqs simplify smt)"
	}
	return "qfbv"
}

// A Model is part of a solution: the constant that each of some terms equals.
type Model struct {
	values       map[*Term]*Term
	applications []*Term
}

// Model returns the last solution's values of the terms, which are no floats, and
// of the variables and the applications of unknown functions in them.
func (s *Solver) Model(ctx context.Context, terms ...*Term) (*Model, error) {
	m := &Model{values: map[*Term]*Term{}, applications: withOp(opApply, terms)}
	wanted := append(Variables(terms...), terms...)
	for _, t := range m.applications {
		wanted = append(wanted, t, t.args[0])
	}
	s.script.evaluate(wanted)
	reply, err := s.exchange(ctx, 0)
	if err != nil {
		return nil, err
	}
	digits, isNumber := strings.CutPrefix(reply, "#")
	all, ok := new(big.Int).SetString("0"+digits, 0)
	if !isNumber || !ok {
		return nil, fmt.Errorf("the solver gave the model %.200s", reply)
	}
	for _, t := range wanted {
		m.values[t] = t.builder.Const(apint.FromBig(t.width, all))
		all.Rsh(all, uint(t.width))
	}
	return m, nil
}

// Of returns the constant that t equals, or nil if the model does not have t.
func (m *Model) Of(t *Term) *Term { return m.values[t] }

// Pin returns the formula, with the model's unknown functions held to the results that they have there.
func (m *Model) Pin(formula *Term) *Term {
	for _, t := range m.applications {
		n := t.node
		n.args[0] = m.values[t.args[0]]
		formula = formula.And(t.builder.intern(n).Eq(m.values[t]))
	}
	return formula
}
