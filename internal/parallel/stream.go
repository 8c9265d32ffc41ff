package parallel

import (
	"errors"
	"io"
	"sync"
)

const (
	// piecesAhead is how many pieces per worker may wait to be written, which bounds the memory that they take.
	piecesAhead = 4
	// bufferSize is the room that a buffer starts with. Growing one costs far more than room that is never touched.
	bufferSize = 256 << 10
)

var errAbandoned = errors.New("a piece was not finished")

// Stream writes n pieces to w in order, while [For] has render append each to an empty buffer. Buffers are reused once
// written. It stops at the first error.
func Stream(w io.Writer, workers, n int, render func(worker, i int, dst []byte) []byte) error {
	s := &stream{w: w, waiting: make([][]byte, max(min(workers, n), 1)*piecesAhead)}
	s.advanced.L = &s.mu
	For(workers, n, func(worker, i int) {
		buffer, ok := s.start(i)
		if !ok {
			return
		}
		finished := false
		defer func() {
			if !finished { // a panic must not leave the other workers waiting
				s.fail(errAbandoned)
			}
		}()
		if err := s.finish(i, render(worker, i, buffer)); err != nil {
			s.fail(err)
		}
		finished = true
	})
	return s.err
}

type stream struct {
	w        io.Writer
	mu       sync.Mutex
	advanced sync.Cond
	written  int      // how many pieces are out
	waiting  [][]byte // finished pieces, by their number modulo the length
	free     [][]byte
	err      error
}

// start waits until piece i is near enough to the front, and returns a buffer for it.
func (s *stream) start(i int) (buffer []byte, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i >= s.written+len(s.waiting) && s.err == nil {
		s.advanced.Wait()
	}
	if s.err != nil {
		return nil, false
	}
	if last := len(s.free) - 1; last >= 0 {
		buffer, s.free = s.free[last], s.free[:last]
		return buffer, true
	}
	return make([]byte, 0, bufferSize), true
}

// finish hands in piece i. Whoever holds the front piece writes it, and then those that wait behind it.
func (s *stream) finish(i int, piece []byte) error {
	for piece = s.frontOrPark(i, piece); piece != nil; piece = s.advance(piece) {
		if len(piece) == 0 {
			continue
		}
		if _, err := s.w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

// frontOrPark returns piece if it is the next to be written, and otherwise leaves it waiting.
func (s *stream) frontOrPark(i int, piece []byte) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if piece == nil {
		piece = []byte{}
	}
	if i == s.written {
		return piece
	}
	s.waiting[i%len(s.waiting)] = piece
	return nil
}

// advance takes back the buffer of the piece just written, and returns the next piece if that is finished.
func (s *stream) advance(buffer []byte) (next []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.free = append(s.free, buffer[:0])
	s.written++
	s.advanced.Broadcast()
	front := &s.waiting[s.written%len(s.waiting)]
	next, *front = *front, nil
	return next
}

func (s *stream) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
	s.advanced.Broadcast()
}
