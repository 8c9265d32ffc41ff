package compat

import (
	"fmt"
	"testing"

	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
)

// syntax has each word of a pipeline that is no pass.
var syntax = []string{
	"module(globaldce)", "cgscc(inline)", "cgscc(devirt<4>(inline))", "function(sroa)", "loop(indvars)", "loop-mssa(licm)",
	"require<domtree>", "invalidate<all>", "no-op-module", "no-op-cgscc", "no-op-function", "no-op-loop",
}

func TestPasses(t *testing.T) {
	var facts []string
	for _, pass := range passes.All() {
		info := pass.Info()
		fact := fmt.Sprintf("%s: %s", info.Name, info.Kind)
		facts = append(facts, fact)
		for _, setting := range info.Options {
			option := setting.Info()
			for _, spelling := range option.Spellings() {
				facts = append(facts, fact+", parameter "+spelling)
			}
			if option.Flag != "" {
				facts = append(facts, fact+", flag -"+option.Flag)
			}
		}
	}
	for _, text := range syntax {
		_, err := pipeline.Parse(text, passes.All())
		must(t, err)
		facts = append(facts, text+": syntax")
	}
	checkRecord(t, "passes.txt", facts)
}
