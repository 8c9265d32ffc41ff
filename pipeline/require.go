package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/internal/suggest"
)

// llvmAnalyses are the analyses of IR that a pipeline written for opt may name.
const llvmAnalyses = `aa access-info assumptions basic-aa bb-sections-profile-reader block-freq branch-prob callgraph
	collector-metadata ctx-prof-analysis cycles da ddg debug-ata demanded-bits domfrontier domtree dxil-metadata
	dxil-resource-bindings dxil-resource-type dxil-resources ephemerals fam-proxy func-properties gc-function globals-aa
	inline-advisor ir-similarity ir2vec-vocab iv-users last-run-tracking lazy-value-info lcg libcall-lowering-info loops
	machine-function-info memdep memoryssa module-summary no-op-cgscc no-op-function no-op-loop no-op-module objc-arc-aa
	opt-remark-emit pass-instrumentation phi-values postdomtree profile-summary reg-usage regions runtime-libcall-info
	scalar-evolution scev-aa scoped-noalias-aa should-not-run-function-passes should-run-extra-simple-loop-unswitch
	should-run-extra-vector-passes ssp-layout stack-safety stack-safety-local target-ir target-lib-info tbaa uniformity verify`

// checkAnalysis checks the name in require<name> or invalidate<name>. Analyses are not registered, so
// beside LLVM's it knows those that a pass print<name> shows.
func (b *builder) checkAnalysis(verb, name string) error {
	names := strings.Fields(llvmAnalyses)
	if verb == "invalidate" {
		names = append(names, "all")
	}
	for _, pass := range b.known {
		if shown, ok := strings.CutPrefix(pass.Info().Name, "print<"); ok {
			names = append(names, strings.TrimSuffix(shown, ">"))
		}
	}
	switch {
	case name == "":
		return fmt.Errorf("'%s' needs an analysis, as in %[1]s<domtree>", verb)
	case !slices.Contains(names, name):
		return fmt.Errorf("unknown analysis '%s' in %s<…>%s", name, verb, suggest.Hint(name, names))
	}
	return nil
}
