package passes

import (
	"strings"

	"github.com/ir-opt/iropt/pipeline"
)

// A level is an optimization level, such as O2.
type level struct {
	name, doc string
	effort    int // 1 to 3
	forSize   bool
}

var levels = []level{
	{"O1", "Optimizes quickly", 1, false},
	{"O2", "Optimizes for speed", 2, false},
	{"O3", "Optimizes for speed, at some cost in size", 3, false},
	{"Os", "Optimizes for speed where that costs little size", 2, true},
	{"Oz", "Optimizes for size", 2, true},
}

// lowerOnly removes what llc cannot take, and nothing else.
var lowerOnly = list(
	"coro-early, cgscc(always-inline, coro-split), coro-cleanup",
	"function(lower-constant-intrinsics)",
)

// prepare puts each function in SSA form, and finds what holds for the whole module before any inlining.
func (l level) prepare() string {
	return list(
		"inferattrs, coro-early",
		"function(lower-expect, sroa, early-cse<shallow>, simplifycfg)",
		"ipsccp, globalopt",
		when(l.effort >= 3, "argpromotion"),
	)
}

// inline simplifies callees before their callers, so that the inliner sees their true cost. Code is
// simplified again with each caller that it is inlined into, so below O3 the dear passes wait for [level.finish].
func (l level) inline() string {
	simplify := list(
		"sroa, early-cse<memssa;shallow>, instcombine<only-changed;shallow>, coro-elide, simplifycfg<switch-range-to-icmp>",
		when(l.effort < 3, l.loopPasses("loop-unroll-full<"+l.name+">, sroa")),
		when(l.effort >= 3, l.optimize()),
	)
	return list(
		"cgscc(devirt<4>("+list("inline<"+l.name+">", "function("+simplify+")", "function-attrs")+"), coro-split)",
		"coro-cleanup, elim-avail-extern, globalopt, deadargelim",
	)
}

// optimize is the bulk of the work on a function's branches, loops and memory.
func (l level) optimize() string {
	return list(
		when(l.effort >= 2, "jump-threading, correlated-propagation"),
		"simplifycfg<switch-range-to-icmp>",
		l.loopPasses(
			"reassociate",
			when(l.effort >= 3, "licm<no-allowspeculation>"), l.rotate(), "licm", "simple-loop-unswitch"+when(l.effort >= 3, "<nontrivial>"),
			when(l.effort >= 3, "simplifycfg<switch-range-to-icmp>, instcombine"),
			"loop-idiom, indvars, loop-deletion, loop-unroll-full<"+l.name+">",
		),
		"sroa",
		when(l.effort >= 2, "gvn<shallow>"),
		when(l.effort >= 3, "sccp"),
		"memcpyopt, dse", when(l.effort >= 3, "coro-elide"), "instcombine<only-changed;shallow>",
		when(l.effort >= 3, "jump-threading"),
		"adce, simplifycfg<switch-range-to-icmp;hoist-common-insts;sink-common-insts>",
	)
}

// finish optimizes the functions that inlining has left, and then does what helps the code generator and
// would have hindered the passes before it.
func (l level) finish() string {
	return list(
		"function("+list(
			"lower-constant-intrinsics", when(l.effort < 3, l.optimize()), "tailcallelim",
			l.loopPasses("licm", l.rotate(), "loop-deletion, loop-unroll<"+l.name+">"),
			"simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>",
			"instcombine<only-changed;shallow>, simplifycfg<switch-range-to-icmp>",
		)+")",
		"globaldce, constmerge",
	)
}

// loopPasses lists passes that a level for speed runs for speed alone. They hardly ever make code smaller.
func (l level) loopPasses(parts ...string) string {
	if l.forSize {
		return list(parts...)
	}
	return "for-speed(" + list(parts...) + ")"
}

func (l level) rotate() string {
	return "loop-rotate" + when(l.name == "Oz", "<no-header-duplication>")
}

// pipelines returns default<…> and lto<…> for each level.
func pipelines() []pipeline.Pass {
	all := []pipeline.Pass{
		pipeline.Sequence{Name: "default<O0>", Doc: "Lowers what the code generator cannot take.", Passes: lowerOnly},
		pipeline.Sequence{Name: "lto<O0>", Doc: "The same as default<O0>.", Passes: lowerOnly},
	}
	for _, l := range levels {
		all = append(all,
			pipeline.Sequence{Name: "default<" + l.name + ">", Doc: l.doc + ".", Passes: list(l.prepare(), l.inline(), l.finish())},
			// Linking leaves much that nothing uses, and signatures whose callers are all known.
			pipeline.Sequence{
				Name: "lto<" + l.name + ">", Doc: l.doc + ", in a module that was linked from optimized ones.",
				Passes: list("globaldce", l.prepare(), "constmerge, deadargelim, argpromotion", l.inline(), l.finish()),
			},
		)
	}
	return all
}

// list joins the parts that are not empty.
func list(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, ", ")
}

func when(condition bool, passes string) string {
	if condition {
		return passes
	}
	return ""
}
