package toolchain

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Module is one file of the corpus.
type Module struct {
	Name, Path string
	Size       int64
	// Expected is what the program prints, and nil for a module that cannot run here.
	Expected   []byte
	LinkerArgs []string
}

// Corpus returns the modules in dir with one of some extensions such as ".ll". For "" it builds
// those of tools/corpus in the user's cache.
func Corpus(ctx context.Context, dir string, extensions ...string) ([]Module, error) {
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		dir = filepath.Join(cache, "iropt", "corpus")
		if _, err := Run(ctx, "bash", "tools/corpus/build", dir); err != nil {
			return nil, err
		}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var modules []Module
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !slices.Contains(extensions, filepath.Ext(entry.Name())) {
			continue
		}
		m := Module{Name: strings.TrimSuffix(entry.Name(), ".ll"), Path: filepath.Join(dir, entry.Name()), Size: info.Size()}
		m.Expected, _ = os.ReadFile(filepath.Join(dir, m.Name+".expected"))
		args, _ := os.ReadFile(filepath.Join(dir, m.Name+".link"))
		m.LinkerArgs = strings.Fields(string(args))
		modules = append(modules, m)
	}
	if len(modules) == 0 {
		return nil, fmt.Errorf("%s has no %s file", dir, strings.Join(extensions, " or "))
	}
	return modules, nil
}
