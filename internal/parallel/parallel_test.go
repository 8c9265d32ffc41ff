package parallel

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"testing"
)

func appendNumber(_, i int, dst []byte) []byte {
	if i%7 == 0 {
		runtime.Gosched()
		return dst
	}
	return strconv.AppendInt(dst, int64(i), 10)
}

func TestStreamKeepsOrder(t *testing.T) {
	const n = 1000
	var want []byte
	for i := range n {
		want = appendNumber(0, i, want)
	}
	for _, workers := range []int{1, 2, 9} {
		var got bytes.Buffer
		if err := Stream(&got, workers, n, appendNumber); err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("%d workers: got %.40q… and %v", workers, got.Bytes(), err)
		}
	}
}

func TestStreamStopsAtError(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if err := Stream(writer, 4, 1000, appendNumber); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestPanicReachesCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	_ = Stream(io.Discard, 4, 1000, func(_, i int, dst []byte) []byte {
		if i == 100 {
			panic("broken")
		}
		return dst
	})
}

func TestTryReturnsTheLowestFailure(t *testing.T) {
	for workers := 1; workers <= 4; workers++ {
		err := Try(workers, 1000, func() func(int) error {
			return func(i int) error {
				if i >= 37 {
					return fmt.Errorf("job %d", i)
				}
				return nil
			}
		})
		if err == nil || err.Error() != "job 37" {
			t.Errorf("%d workers: got %v", workers, err)
		}
	}
}
