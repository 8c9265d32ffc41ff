//go:build linux

// Bench measures ir-opt beside opt and wasm-opt, and prints the tables of docs/performance.md. Run it
// from the root of the checkout, on a quiet machine.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

var (
	corpus  = flag.String("corpus", "", "a `directory` of modules, in place of those of tools/corpus")
	only    = flag.String("only", "", "measure only these `rows`, such as O2,wasm")
	rounds  = flag.Int("rounds", 3, "how often each command runs; its lowest figures count")
	runTime = flag.Bool("run", true, "also link and time the programs after -O2, which takes minutes")
	scaling = flag.Bool("scaling", false, "compare with no peer, but estimate the speed-up of -O2 on many cores")
	chart   = flag.String("chart", "", "write the speed-ups to this SVG `file`")
)

const scalar = "sroa,early-cse,simplifycfg,instcombine,sccp,gvn,dse,instcombine,adce,simplifycfg"

// A job is one row of the summary.
type job struct {
	name, passes  string
	inputs        inputs
	bitcode, wasm bool
	runs          bool // whether the programs are timed
}

// The large jobs come last: a child's peak memory is at least its parent's, which grows as it makes their input.
var jobs = []job{
	{name: "io", inputs: bench.usual, passes: "verify"},
	{name: "core", inputs: bench.usual, passes: "mem2reg,dce"},
	{name: "scalar", inputs: bench.usual, passes: scalar},
	{name: "O1", inputs: bench.usual, passes: "default<O1>"},
	{name: "O2", inputs: bench.usual, passes: "default<O2>", runs: true},
	{name: "io-bitcode", inputs: bench.usual, passes: "verify", bitcode: true},
	{name: "O2-bitcode", inputs: bench.usual, passes: "default<O2>", bitcode: true},
	{name: "wasm", inputs: bench.webAssembly, passes: "default<O2>", wasm: true, runs: true},
	{name: "O2-tiny", inputs: bench.tiny, passes: "default<O2>"},
	{name: "io-large", inputs: bench.large, passes: "verify"},
	{name: "O2-large", inputs: bench.large, passes: "default<O2>"},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := bench{scratch: scratch}
	if b.optimizer, err = toolchain.BuildOptimizer(ctx, scratch); err != nil {
		return err
	}
	if *scaling {
		table, err := b.scalingTable(ctx)
		fmt.Print(table)
		return err
	}
	var summary []comparison
	for _, j := range jobs {
		if *only != "" && !strings.Contains(","+*only+",", ","+j.name+",") {
			continue
		}
		rows, err := b.compareAll(ctx, j)
		if err != nil {
			return err
		}
		fmt.Printf("%s\n%s\n", j.name, figuresTable(rows))
		summary = append(summary, geometricMean(j.name, rows))
	}
	if len(summary) == 0 {
		return fmt.Errorf("no row is called %q", *only)
	}
	fmt.Print(ratiosTable(summary))
	if *chart == "" {
		return nil
	}
	return os.WriteFile(*chart, []byte(speedChart(summary)), 0o666)
}
