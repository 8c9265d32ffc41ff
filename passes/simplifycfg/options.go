package simplifycfg

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

func toggle(name string, on bool, doc string) *pipeline.Option[bool] {
	return &pipeline.Option[bool]{Param: name, Flag: name, Default: on, Doc: doc}
}

var (
	bonusOption = &pipeline.Option[int]{
		Param: "bonus-inst-threshold", Flag: "bonus-inst-threshold", Default: 1,
		Doc: "How many instructions may be copied to merge a branch into the one before it.",
	}
	armCostOption = &pipeline.Option[int]{
		Flag: "phi-node-folding-threshold", Default: 2,
		Doc: "What an instruction may cost to be run ahead of its branch.",
	}
	diamondCostOption = &pipeline.Option[int]{
		Flag: "two-entry-phi-node-folding-threshold", Default: 4,
		Doc: "What both arms of a conditional may cost to become selects.",
	}
	forwardOption    = toggle("forward-switch-cond", false, "Use a switch's condition for a case's constant in phis.")
	rangeOption      = toggle("switch-range-to-icmp", false, "Turn a switch on one range into a comparison.")
	arithmeticOption = toggle("switch-to-arithmetic", false, "Compute what a switch picks, where no table is needed.")
	tablesOption     = toggle("switch-to-lookup", false, "Load what a switch picks from a table.")
	keepLoopsOption  = toggle("keep-loops", true, "Keep the empty headers, preheaders and latches that paths join in.")
	hoistOption      = toggle("hoist-common-insts", false, "Hoist what all successors of a branch begin with.")
	sinkOption       = toggle("sink-common-insts", false, "Sink what the predecessors of a block end with.")
	speculateOption  = toggle("speculate-blocks", true, "Run cheap instructions ahead of their branch.")
	branchesOption   = toggle("simplify-cond-branch", true, "Merge, thread and fold conditional branches.")
	erraticOption    = toggle("speculate-unpredictables", false, "Speculate more to be rid of an !unpredictable branch.")
	faultingOption   = toggle("hoist-loads-stores-with-cond-faulting", false,
		"Has no effect: no baseline processor has conditional loads and stores.")

	settings = []pipeline.Setting{
		bonusOption, forwardOption, rangeOption, arithmeticOption, tablesOption, keepLoopsOption, hoistOption,
		faultingOption, sinkOption, speculateOption, branchesOption, erraticOption, armCostOption, diamondCostOption,
	}
)

type options struct {
	bonus, armCost, diamondCost int

	forwardCondition, rangeToCompare, arithmetic, tables bool
	keepLoops, hoist, sink                               bool
	speculate, condBranches, unpredictables              bool
}

func optionsOf(c *pipeline.Context, f *ir.Function) options {
	// A fuzzer finds its way by the branches that it covers.
	mayDropBranches := !f.Has(ir.AttrOptForFuzzing)
	return options{
		bonus:            bonusOption.Get(c),
		armCost:          armCostOption.Get(c),
		diamondCost:      diamondCostOption.Get(c),
		forwardCondition: forwardOption.Get(c),
		rangeToCompare:   rangeOption.Get(c),
		arithmetic:       arithmeticOption.Get(c),
		tables:           tablesOption.Get(c),
		keepLoops:        keepLoopsOption.Get(c),
		hoist:            hoistOption.Get(c),
		sink:             sinkOption.Get(c),
		speculate:        speculateOption.Get(c) && mayDropBranches,
		condBranches:     branchesOption.Get(c) && mayDropBranches,
		unpredictables:   erraticOption.Get(c),
	}
}
