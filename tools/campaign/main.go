// Campaign hunts for miscompiles, crashes and races. Run it from the root of the checkout. It prints
// each fault with the command that shows it, keeps that fault's files, and exits 1 if there was one.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

var (
	only      = flag.String("only", "", "run only these `stages` of csmith, validate, corpus and fuzz")
	firstSeed = flag.Int("seed", 1, "the seed of the first csmith program")
	programs  = flag.Int("programs", 3000, "how many csmith programs to try")
	tests     = flag.String("tests", "passes", "a `directory` of .ll files to validate, such as LLVM's test/Transforms")
	corpus    = flag.String("corpus", "", "a `directory` of modules, in place of those of tools/corpus")
	fuzzTime  = flag.Duration("fuzztime", 10*time.Minute, "how long each fuzz target runs")
	workers   = flag.Int("j", 0, "how many trials run at once; one for each core by default")
)

type campaign struct {
	scratch, optimizer string
	faults             int64
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("campaign: ", err)
	}
}

func run(ctx context.Context) (err error) {
	var c campaign
	if c.scratch, err = os.MkdirTemp("", "campaign"); err != nil {
		return err
	}
	defer func() {
		if c.faults == 0 {
			os.RemoveAll(c.scratch)
		}
	}()
	if c.optimizer, err = toolchain.BuildOptimizer(ctx, c.scratch); err != nil {
		return err
	}
	ran := false
	for _, stage := range []struct {
		name string
		run  func(context.Context) error
	}{{"csmith", c.csmith}, {"validate", c.validate}, {"corpus", c.corpus}, {"fuzz", c.fuzz}} {
		if *only != "" && !strings.Contains(","+*only+",", ","+stage.name+",") {
			continue
		}
		if err := stage.run(ctx); err != nil {
			return err
		}
		ran = true
	}
	switch {
	case !ran:
		return fmt.Errorf("no stage is called %q", *only)
	case c.faults > 0:
		return fmt.Errorf("%d faults; their files are in %s", c.faults, c.scratch)
	}
	return nil
}

// A trial works in a directory of its own. It is judged unless its input turns out to be unfit, and
// its error is a fault.
type trial func(i int, dir string) (judged bool, fault error)

// try runs n trials, several at once, and prints the outcome.
func (c *campaign) try(stage string, n, atOnce int, run trial) error {
	var judged, faults atomic.Int64
	parallel.For(parallel.Workers(atOnce), n, func(_, i int) {
		fit := false
		dir, fault := os.MkdirTemp(c.scratch, stage)
		if fault == nil {
			fit, fault = run(i, dir)
		}
		if fit {
			judged.Add(1)
		}
		if fault == nil {
			os.RemoveAll(dir)
			return
		}
		faults.Add(1)
		fmt.Printf("%s: %v\n", stage, fault)
	})
	c.faults += faults.Load()
	fmt.Printf("%s: %d faults in %d trials; %d inputs were unfit\n", stage, faults.Load(), judged.Load(), int64(n)-judged.Load())
	if judged.Load() == 0 {
		return fmt.Errorf("the stage %s judged nothing", stage)
	}
	return nil
}
