package lit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Test is a file with RUN lines, as [Find] returns it.
type Test struct {
	Name   string // the path by which it was found
	Path   string // absolute
	config *config
}

// Find returns the tests at the given paths, which are relative to dir. A file
// is a test whatever its name; a directory is searched in lexical order, as the
// [ConfigName] files in, below and above it say.
func Find(dir string, paths ...string) ([]Test, error) {
	f := finder{configs: configs{}, seen: map[string]bool{}}
	for _, name := range paths {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if info.IsDir() {
			err = f.addDir(name, path)
		} else {
			err = f.addFile(name, path)
		}
		if err != nil {
			return nil, err
		}
	}
	return f.tests, nil
}

type finder struct {
	configs configs
	seen    map[string]bool
	tests   []Test
}

func (f *finder) addFile(name, path string) error {
	c, err := f.configs.of(filepath.Dir(path))
	if !f.seen[path] {
		f.seen[path] = true
		f.tests = append(f.tests, Test{Name: name, Path: path, config: c})
	}
	return err
}

func (f *finder) addDir(name, path string) error {
	c, err := f.configs.of(path)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		base := entry.Name()
		switch {
		case err != nil:
			return err
		case base[0] == '.' || base == ConfigName || slices.Contains(c.Exclude, base):
		case entry.IsDir():
			err = f.addDir(filepath.Join(name, base), filepath.Join(path, base))
		case slices.ContainsFunc(c.Suffixes, func(suffix string) bool { return strings.HasSuffix(base, suffix) }):
			err = f.addFile(filepath.Join(name, base), filepath.Join(path, base))
		}
	}
	return err
}
