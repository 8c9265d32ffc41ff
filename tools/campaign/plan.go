package main

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
)

// A plan says how one csmith program is made, and what is done to it.
type plan struct {
	generator []string // flags for csmith
	frontEnd  []string // flags for clang
	pipelines []string // a level, then a random order; each starts from what the front end made
}

// features are those that csmith can leave out. One hides the faults that need its absence, as volatile
// accesses keep a loop from being deleted, so each program lacks some (Groce et al., "Swarm Testing").
var features = []string{
	"arrays", "bitfields", "comma-operators", "compound-assignment", "consts", "divs", "embedded-assigns", "jumps",
	"muls", "packed-struct", "pointers", "structs", "unions", "volatiles",
}

// planFor gives each program a level and a random order of passes. It spreads the seeds over input that
// is as the front end made it, that LLVM has optimized, and that we have.
func planFor(seed int) plan {
	dice := rand.New(rand.NewPCG(uint64(seed), 0))
	p := plan{
		generator: []string{"--seed", strconv.Itoa(seed), "--no-argc", "--max-funcs", strconv.Itoa(3 + dice.IntN(6))},
		frontEnd:  []string{"-O2", "-Xclang", "-disable-llvm-passes"},
	}
	for _, feature := range features {
		if dice.IntN(4) == 0 {
			p.generator = append(p.generator, "--no-"+feature)
		}
	}
	if dice.IntN(5) == 0 {
		p.frontEnd = []string{"-O1"}
	}
	if dice.IntN(8) == 0 {
		p.frontEnd = append(p.frontEnd, "-g")
	}
	level := func() string { return "default<" + pick(dice, "O1", "O2", "O2", "O3", "Os", "Oz") + ">" }
	p.pipelines = []string{
		pick(dice, "", "", level()+",", randomOrder(dice)+",") + level(),
		pick(dice, "sroa", "mem2reg", "sroa,inline", "inline,sroa") + "," + randomOrder(dice),
	}
	return p
}

func pick(dice *rand.Rand, choices ...string) string { return choices[dice.IntN(len(choices))] }

func randomOrder(dice *rand.Rand) string {
	order, names := make([]string, 5+dice.IntN(30)), transforms()
	for i := range order {
		order[i] = pick(dice, names...)
	}
	return "module(" + strings.Join(order, ",") + ")"
}

// transforms returns the passes that optimize a program and leave its main function in place.
func transforms() (names []string) {
	for _, pass := range passes.All() {
		info := pass.Info()
		if _, isSequence := pass.(pipeline.Sequence); !isSequence && !info.Required && info.Name != "internalize" {
			names = append(names, info.Name)
		}
	}
	return names
}
