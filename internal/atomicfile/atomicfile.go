// Package atomicfile replaces a file all at once, so that a failure or a signal
// leaves the old contents whole.
package atomicfile

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// WriteBytes is [Write] for contents that are already in memory.
func WriteBytes(ctx context.Context, path string, data []byte) error {
	return Write(ctx, path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write gives path the contents that fill produces on an unbuffered writer.
// They go to a file beside the target, which is renamed over it only if fill
// succeeds and ctx is still live. An existing file keeps its permissions, a
// symbolic link is followed, and a device or pipe is written directly.
func Write(ctx context.Context, path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	target := followLinks(path)
	if old != nil && (!old.Mode().IsRegular() || namesDescriptor(target)) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(file), file.Close())
	}
	dir, _ := filepath.Split(target)
	temporary := dir + ".tmp-" + rand.Text()
	err = replace(ctx, temporary, target, old, fill)
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == temporary {
		failure.Path = path
	}
	return err
}

func replace(ctx context.Context, temporary, target string, old fs.FileInfo, fill func(io.Writer) error) error {
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	// An interrupted process may exit before fill returns.
	defer context.AfterFunc(ctx, func() { os.Remove(temporary) })()

	if old != nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err == nil {
		err = fill(cancellable{ctx, file})
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return err
	}
	return os.Rename(temporary, target)
}

// A cancellable is a writer that fails once its context has ended, so that a long fill stops early.
type cancellable struct {
	ctx  context.Context
	file *os.File
}

func (c cancellable) Write(data []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.file.Write(data)
}

// followLinks returns the name at the end of a chain of symbolic links, which
// need not exist. The caller's Stat has ruled out a cycle.
func followLinks(path string) string {
	for !namesDescriptor(path) {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			dir, _ := filepath.Split(path)
			next = dir + next
		}
		path = next
	}
	return path
}

// namesDescriptor reports whether path stands for a stream that is already
// open, as /dev/stdout does, even if a regular file is behind it.
func namesDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}
