package atomicfile_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/internal/atomicfile"
)

func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(path, []byte("old"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// wantOnly checks that path holds want, with nothing else in its directory.
func wantOnly(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("contents = %q, %v; want %q", got, err, want)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("directory holds %v", entries)
	}
}

func TestKeepsModeAndLink(t *testing.T) {
	path := oldFile(t)
	before, _ := os.Stat(path)
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	if err := atomicfile.WriteBytes(t.Context(), link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, path, "new")
	if after, _ := os.Stat(path); after.Mode() != before.Mode() {
		t.Errorf("mode changed from %v to %v", before.Mode(), after.Mode())
	}
}

func TestFailureLeavesOldFile(t *testing.T) {
	path, failure := oldFile(t), errors.New("failure")
	err := atomicfile.Write(t.Context(), path, func(w io.Writer) error {
		io.WriteString(w, "half")
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("error = %v", err)
	}
	wantOnly(t, path, "old")
}

func TestCancellationLeavesOldFile(t *testing.T) {
	path := oldFile(t)
	ctx, cancel := context.WithCancel(t.Context())
	err := atomicfile.Write(ctx, path, func(w io.Writer) error {
		cancel()
		_, err := io.WriteString(w, "new")
		return err
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
	wantOnly(t, path, "old")
}

func TestErrorNamesTarget(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "out")
	if err := atomicfile.WriteBytes(t.Context(), path, nil); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("error = %v", err)
	}
}
