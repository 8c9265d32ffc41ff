// Campaign hunts for miscompiles, crashes and races. Run it from the root of the checkout. It prints
// each fault with the command that shows it, keeps that fault's files, and exits 1 if there was one.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

var (
	only      = flag.String("only", "csmith,validate,corpus,fuzz", "the `stages` to run")
	firstSeed = flag.Int("seed", 1, "the seed of the first csmith program, and of the orders of passes to validate")
	programs  = flag.Int("programs", 3000, "how many csmith programs to judge")
	tests     = flag.String("tests", "passes", "a .ll file or a `directory` of them to validate, such as LLVM's test/Transforms")
	prove     = flag.Bool("prove", false, "validate with z3 as well")
	corpus    = flag.String("corpus", "", "a `directory` of modules, in place of those of tools/corpus")
	fuzzTime  = flag.Duration("fuzztime", 10*time.Minute, "how long each fuzz target runs")
	workers   = flag.Int("j", 0, "how many trials run at once; one for each core by default")
)

// A command counts as hung when it has used its CPU time, which a busy machine does not shorten. The
// clock is only for one that waits for ever.
const (
	cpuLimit  = "--cpu=300"
	wallLimit = time.Hour
)

var stages = map[string]func(*stage, context.Context) error{
	"csmith": (*stage).csmith, "validate": (*stage).validate, "corpus": (*stage).corpus, "fuzz": (*stage).fuzz,
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("campaign: ", err)
	}
}

func run(ctx context.Context) error {
	names := strings.Split(*only, ",")
	if i := slices.IndexFunc(names, func(name string) bool { return stages[name] == nil }); i >= 0 {
		return fmt.Errorf("no stage is called %q", names[i])
	}
	scratch, err := os.MkdirTemp("", "campaign")
	if err != nil {
		return err
	}
	faults := 0
	defer func() {
		if faults == 0 {
			os.RemoveAll(scratch)
		}
	}()
	os.Setenv("TMPDIR", scratch) // for ir-opt's reproducers
	optimizer, err := toolchain.BuildOptimizer(ctx, scratch)
	if err != nil {
		return err
	}
	for _, name := range names {
		s := &stage{name: name, scratch: scratch, optimizer: optimizer}
		err := stages[name](s, ctx)
		faults += s.faults
		if err != nil {
			return err
		}
		fmt.Printf("%s: %d faults in %d trials; %d inputs were unfit\n", name, s.faults, s.judged, s.unfit)
		if s.judged == 0 {
			return fmt.Errorf("the stage %s judged nothing", name)
		}
	}
	if faults > 0 {
		return fmt.Errorf("%d faults; their files are in %s", faults, scratch)
	}
	return nil
}

// A stage runs trials of one kind and counts their outcomes.
type stage struct {
	name, scratch, optimizer string

	mutex                 sync.Mutex
	judged, unfit, faults int
}

// A trial works in a directory of its own. It is judged unless its input turns out to be unfit, and
// its error is a fault.
type trial func(i int, dir string) (judged bool, fault error)

// try runs n trials, several at once, and prints their faults.
func (s *stage) try(n, atOnce int, run trial) {
	parallel.For(parallel.Workers(atOnce), n, func(_, i int) {
		judged := false
		dir, fault := os.MkdirTemp(s.scratch, s.name)
		if fault == nil {
			judged, fault = run(i, dir)
		}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if judged {
			s.judged++
		} else {
			s.unfit++
		}
		if fault == nil {
			os.RemoveAll(dir)
			return
		}
		s.faults++
		fmt.Printf("%s: %v\n", s.name, fault)
	})
}

// runIn is [toolchain.RunIn] for a command that may hang.
func runIn(ctx context.Context, dir string, command ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, wallLimit)
	defer cancel()
	return toolchain.RunIn(ctx, dir, append([]string{"prlimit", cpuLimit}, command...)...)
}
