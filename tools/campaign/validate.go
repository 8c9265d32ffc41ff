package main

import (
	"context"
	"errors"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
)

// validate holds that no pass is refuted on any of the test files.
func (s *stage) validate(ctx context.Context) error {
	root, err := filepath.Abs(*tests)
	if err != nil {
		return err
	}
	files, err := filesBelow(root, ".ll")
	if err != nil {
		return err
	}
	validation := "-validate-each=test"
	if *prove {
		validation = "-validate-each"
	}
	s.try(len(files), *workers, func(i int, dir string) (bool, error) {
		command := []string{s.optimizer, "-j=1", "-disable-output", files[i]}
		source, err := os.ReadFile(files[i])
		if err != nil {
			return false, err
		}
		if _, err := runIn(ctx, dir, append(command, "-O0")...); err != nil {
			return false, nil // a test of an error
		}
		var faults []error
		for _, passes := range pipelinesFor(source, *firstSeed) {
			_, err := runIn(ctx, dir, append(command, "-verify-each", validation, "-passes="+passes)...)
			faults = append(faults, err)
		}
		return true, errors.Join(faults...)
	})
	return nil
}

var passesOfRunLine = regexp.MustCompile(`RUN: +(?:ir-)?opt [^|\n]*-(?:passes|p)[= ]['"]?([^\s'"]+)`)

// pipelinesFor returns -O2, a random order of passes, and those of a test's own pipelines that we have. The
// last matter because the start of -O2 often takes away what the test was written for.
func pipelinesFor(source []byte, seed int) []string {
	dice := rand.New(rand.NewPCG(uint64(seed), uint64(crc32.ChecksumIEEE(source))))
	pipelines := []string{"default<O2>", randomOrder(dice)}
	for _, match := range passesOfRunLine.FindAllSubmatch(source, -1) {
		own := string(match[1])
		if _, err := pipeline.Parse(own, passes.All()); err == nil && !slices.Contains(pipelines, own) {
			pipelines = append(pipelines, own)
		}
	}
	return pipelines
}

func filesBelow(root, extension string) (files []string, err error) {
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == extension {
			files = append(files, path)
		}
		return err
	})
	return files, err
}
