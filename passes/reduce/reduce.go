// Package reduce shrinks a module while it keeps some property, such as making a pass fail.
//
// It is delta debugging (Zeller and Hildebrandt, "Simplifying and Isolating Failure-Inducing Input")
// on the IR instead of its text. Each kind of edit is tried on all places where it applies, then on
// halves of them, and so on down to single places, and the kinds are repeated until none helps.
package reduce

import (
	"context"
	"crypto/sha256"
	"errors"
	"math"
	"strings"
	"sync"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
)

// A Test reports whether a candidate, which is the text of a valid module, still has the property.
// It is called on several goroutines, and ctx ends when its answer is no longer needed. An error
// ends the reduction.
type Test func(ctx context.Context, candidate string) (bool, error)

// Options adjust [Run].
type Options struct {
	// Workers is how many candidates are tried at once; 0 means one for each core. It never changes
	// the result.
	Workers int
	// Improved, if set, is given each new best candidate, and a phrase for what was removed to get
	// it. An error ends the reduction.
	Improved func(best, removed string) error
}

// ErrRejected says that the test does not accept the module that was to be reduced.
var ErrRejected = errors.New("the test rejects the input")

// Run returns the text of the smallest module that it can derive from m and that test accepts. It
// does not change m, which must be valid. With an error it returns the best so far, if there is one.
func Run(ctx context.Context, m *ir.Module, test Test, options Options) (string, error) {
	if err := verify.Module(m, verify.Options{Workers: options.Workers}); err != nil {
		return "", err
	}
	start := printed(m)
	if ok, err := test(ctx, start); err != nil {
		return "", err
	} else if !ok {
		return "", ErrRejected
	}
	s := &search{Options: options, test: test, best: start}
	s.Workers = parallel.Workers(options.Workers)
	s.tried.Store(digest(start), nil)
	// Going round until every edit has failed in a row saves the rest of a last round.
	for i, failures := 0, 0; failures < len(edits); i = (i + 1) % len(edits) {
		before := s.best
		if err := s.exhaust(ctx, edits[i]); err != nil {
			return s.best, err
		}
		if failures++; s.best != before {
			failures = 0
		}
	}
	return s.best, nil
}

// A search is the state of one reduction. Only candidates are ever edited: each is read afresh from best.
type search struct {
	Options
	test  Test
	best  string
	tried sync.Map // the digests of candidates that were rejected or adopted
}

func digest(candidate string) [sha256.Size]byte { return sha256.Sum256([]byte(candidate)) }

// A span is the places from end-size up to end. Spans go backward, so that an edit which is adopted
// does not renumber the places that are still to be tried.
type span struct{ end, size int }

// within returns s, or if that is empty the first span of half the size. After the last, the size is 0.
func (s span) within(places int) span {
	switch {
	case places == 0 || s.end <= 0 && s.size <= 1:
		return span{}
	case s.end <= 0:
		return span{places, (min(s.size, places) + 1) / 2}
	}
	return span{min(s.end, places), s.size}
}

func (s span) next() span { return span{s.end - s.size, s.size} }

// exhaust tries an edit on ever smaller spans.
func (s *search) exhaust(ctx context.Context, e edit) error {
	for from := (span{math.MaxInt, math.MaxInt}); ; {
		m, err := text.ReadString("", s.best, text.ReadOptions{Workers: s.Workers})
		if err != nil {
			return err
		}
		places := 0
		e.apply(m, func() bool { places++; return false })
		found, err := s.firstAccepted(ctx, e, from.within(places), places)
		if found == nil {
			return err
		}
		s.best, from = found.candidate, found.span.next()
		s.tried.Store(digest(s.best), nil)
		if s.Improved != nil {
			if err := s.Improved(s.best, e.removes); err != nil {
				return err
			}
		}
	}
}

// A trial is one candidate on its way through the test.
type trial struct {
	span      span
	done      chan struct{}
	candidate string // empty unless it was accepted
	err       error
}

// firstAccepted returns the trial that a single worker would have found, or nil. Further workers go
// ahead, on the guess that the earlier candidates will be rejected.
func (s *search) firstAccepted(ctx context.Context, e edit, next span, places int) (*trial, error) {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for queue := []*trial{}; ctx.Err() == nil; queue = queue[1:] {
		for ; len(queue) < s.Workers && next.size > 0; next = next.next().within(places) {
			t := &trial{span: next, done: make(chan struct{})}
			queue = append(queue, t)
			running.Go(func() {
				defer close(t.done)
				t.candidate, t.err = s.try(ctx, e, t.span)
			})
		}
		if len(queue) == 0 {
			break
		}
		if <-queue[0].done; queue[0].err != nil {
			return nil, queue[0].err
		} else if queue[0].candidate != "" {
			return queue[0], nil
		}
	}
	return nil, ctx.Err()
}

// try returns the candidate for a span if it is new, valid and accepted, and otherwise "".
func (s *search) try(ctx context.Context, e edit, at span) (string, error) {
	m, err := text.ReadString("", s.best, text.ReadOptions{Workers: 1})
	if err != nil {
		return "", err
	}
	place := 0
	e.apply(m, func() bool { place++; return at.end-at.size < place && place <= at.end })
	m.Thaw() // mends the addresses of erased blocks
	candidate := printed(m)
	key := digest(candidate)
	if _, tried := s.tried.Load(key); tried || ctx.Err() != nil {
		return "", ctx.Err()
	}
	accepted := isValid(candidate)
	if accepted {
		accepted, err = s.test(ctx, candidate)
	}
	if err == nil {
		err = ctx.Err() // a test that was cut short has rejected nothing
	}
	if err != nil {
		return "", err
	}
	if !accepted {
		s.tried.Store(key, nil)
		return "", nil
	}
	return candidate, nil
}

// printed returns the text of m without the comment that names its file. It is never empty.
func printed(m *ir.Module) string {
	var b strings.Builder
	_ = text.Write(&b, m, text.WriteOptions{Workers: 1}) // a Builder never fails
	all := strings.TrimPrefix(b.String(), "; ModuleID = '"+m.Source.Name+"'\n")
	return strings.TrimSpace(all) + "\n"
}

// isValid judges the text and not the module that it came from, since the text is what a test gets.
func isValid(candidate string) bool {
	intact := true
	m, err := text.ReadString("", candidate, text.ReadOptions{Workers: 1, Warn: func(*ir.Error) { intact = false }})
	return err == nil && intact && verify.Module(m, verify.Options{Workers: 1}) == nil
}
