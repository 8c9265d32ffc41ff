package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

// validate holds that no pass of -O2 is refuted on any of the test files.
func (c *campaign) validate(ctx context.Context) error {
	var files []string
	err := filepath.WalkDir(*tests, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".ll" {
			files = append(files, path)
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.try("validate", len(files), *workers, func(i int, _ string) (bool, error) {
		command := []string{c.optimizer, "-j=1", "-disable-output", files[i]}
		if _, err := toolchain.Run(ctx, append(command, "-O0")...); err != nil {
			return false, nil // a test of an error
		}
		_, err := toolchain.Run(ctx, append(command, "-O2", "-verify-each", "-validate-each=test")...)
		return true, err
	})
}

// corpus holds that real programs go through -O2 with no race, and still run after a second -O2.
func (c *campaign) corpus(ctx context.Context) error {
	modules, err := toolchain.Corpus(ctx, *corpus, ".ll")
	if err != nil {
		return err
	}
	racer, err := toolchain.BuildOptimizer(ctx, c.scratch, "-race")
	if err != nil {
		return err
	}
	return c.try("corpus", len(modules), 1, func(i int, dir string) (bool, error) {
		m, once, twice := modules[i], filepath.Join(dir, "once.bc"), filepath.Join(dir, "twice.ll")
		if _, err := toolchain.Run(ctx, racer, "-O2", "-j=8", m.Path, "-o", once); err != nil {
			return true, err
		}
		if _, err := toolchain.Run(ctx, c.optimizer, "-O2", once, "-o", twice); err != nil || m.Expected == nil {
			return true, err
		}
		got, err := outputOf(ctx, twice, m.LinkerArgs, timeAfter)
		if err == nil && !bytes.Equal(got, m.Expected) {
			err = fmt.Errorf("%s prints %q, and not %q", twice, got, m.Expected)
		}
		return true, err
	})
}

// fuzz runs each of the project's fuzz targets. The go command keeps what fails in the package's testdata.
func (c *campaign) fuzz(ctx context.Context) error {
	listing, err := toolchain.Run(ctx, "go", "test", "-list=^Fuzz", "./ir/...", "./wasm/...")
	if err != nil {
		return err
	}
	targets := fuzzTargets(string(listing))
	return c.try("fuzz", len(targets), 1, func(i int, _ string) (bool, error) {
		t := targets[i]
		out, err := toolchain.Run(ctx, "go", "test", "-run=^$", "-fuzz=^"+t.name+"$", "-fuzztime="+fuzzTime.String(), "-fuzzminimizetime=10x", t.pkg)
		if err != nil {
			err = fmt.Errorf("%w%s", err, out[max(0, len(out)-2000):])
		}
		return true, err
	})
}

type fuzzTarget struct{ pkg, name string }

// fuzzTargets reads the output of "go test -list", where a package's "ok" line follows its names.
func fuzzTargets(listing string) (targets []fuzzTarget) {
	var names []string
	for line := range strings.Lines(listing) {
		switch words := strings.Fields(line); {
		case len(words) == 1:
			names = append(names, words[0])
		case len(words) > 1 && words[0] == "ok":
			for _, name := range names {
				targets = append(targets, fuzzTarget{words[1], name})
			}
			names = nil
		}
	}
	return targets
}
