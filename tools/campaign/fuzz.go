package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

var (
	fuzzDeclaration = regexp.MustCompile(`(?m)^func (Fuzz\w*)\(`)
	fuzzProgress    = regexp.MustCompile(`(?m)^fuzz: elapsed: .*execs: (\d+).*\n`)
)

// fuzz runs each of the project's fuzz targets on one core. The go command keeps what fails in the
// package's testdata.
func (s *stage) fuzz(ctx context.Context) error {
	targets, err := fuzzTargets(".")
	if err != nil {
		return err
	}
	s.try(len(targets), *workers, func(i int, _ string) (bool, error) {
		t := targets[i]
		out, err := toolchain.Run(ctx, "go", "test", "-run=^$", "-fuzz=^"+t.name+"$", "-parallel=1",
			"-fuzztime="+fuzzTime.String(), "-fuzzminimizetime=10x", t.dir)
		if progress := fuzzProgress.FindAllSubmatch(out, -1); progress != nil {
			fmt.Printf("fuzz: %s of %s made %s executions\n", t.name, t.dir, progress[len(progress)-1][1])
		}
		if err != nil {
			err = fmt.Errorf("%w%s", err, fuzzProgress.ReplaceAll(out, nil))
		}
		return true, err
	})
	return nil
}

type fuzzTarget struct{ dir, name string }

// fuzzTargets reads the sources, since "go test -list" would build the tests of every package.
func fuzzTargets(root string) (targets []fuzzTarget, err error) {
	files, err := filesBelow(root, ".go")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for _, match := range fuzzDeclaration.FindAllSubmatch(source, -1) {
			targets = append(targets, fuzzTarget{"./" + filepath.Dir(file), string(match[1])})
		}
	}
	return targets, nil
}
