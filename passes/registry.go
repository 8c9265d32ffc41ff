// Package passes lists the passes and pipelines that come with iropt.
package passes

import (
	"github.com/ir-opt/iropt/passes/adce"
	"github.com/ir-opt/iropt/passes/bdce"
	"github.com/ir-opt/iropt/passes/constmerge"
	"github.com/ir-opt/iropt/passes/correlated"
	"github.com/ir-opt/iropt/passes/dce"
	"github.com/ir-opt/iropt/passes/dot"
	"github.com/ir-opt/iropt/passes/dse"
	"github.com/ir-opt/iropt/passes/earlycse"
	"github.com/ir-opt/iropt/passes/functionattrs"
	"github.com/ir-opt/iropt/passes/globaldce"
	"github.com/ir-opt/iropt/passes/globalopt"
	"github.com/ir-opt/iropt/passes/gvn"
	"github.com/ir-opt/iropt/passes/indvars"
	"github.com/ir-opt/iropt/passes/inferattrs"
	"github.com/ir-opt/iropt/passes/inline"
	"github.com/ir-opt/iropt/passes/instcombine"
	"github.com/ir-opt/iropt/passes/instsimplify"
	"github.com/ir-opt/iropt/passes/jumpthreading"
	"github.com/ir-opt/iropt/passes/licm"
	"github.com/ir-opt/iropt/passes/linkage"
	"github.com/ir-opt/iropt/passes/loopdeletion"
	"github.com/ir-opt/iropt/passes/loopform"
	"github.com/ir-opt/iropt/passes/loopidiom"
	"github.com/ir-opt/iropt/passes/looprotate"
	"github.com/ir-opt/iropt/passes/loopunroll"
	"github.com/ir-opt/iropt/passes/lowerhints"
	"github.com/ir-opt/iropt/passes/mem2reg"
	"github.com/ir-opt/iropt/passes/memcpyopt"
	"github.com/ir-opt/iropt/passes/printcfg"
	"github.com/ir-opt/iropt/passes/printdivergence"
	"github.com/ir-opt/iropt/passes/printmemory"
	"github.com/ir-opt/iropt/passes/printvalues"
	"github.com/ir-opt/iropt/passes/reassociate"
	"github.com/ir-opt/iropt/passes/sccp"
	"github.com/ir-opt/iropt/passes/signature"
	"github.com/ir-opt/iropt/passes/simplifycfg"
	"github.com/ir-opt/iropt/passes/sroa"
	"github.com/ir-opt/iropt/passes/stripdebug"
	"github.com/ir-opt/iropt/passes/tailcallelim"
	"github.com/ir-opt/iropt/passes/unswitch"
	"github.com/ir-opt/iropt/passes/verify"
	"github.com/ir-opt/iropt/pipeline"
)

// All returns every pass and named pipeline. The slice is the caller's, to add passes to.
func All() []pipeline.Pass { return append(single(), pipelines()...) }

func single() []pipeline.Pass {
	// One line each, in the order of the alphabet.
	return []pipeline.Pass{
		adce.Pass,
		bdce.Pass,
		constmerge.Pass,
		correlated.Pass,
		dce.Pass,
		dot.CallGraph,
		dot.CFG,
		dot.CFGOnly,
		dot.Dom,
		dot.DomOnly,
		dot.PostDom,
		dot.PostDomOnly,
		dse.Pass,
		earlycse.Pass,
		functionattrs.Pass,
		globaldce.Pass,
		globalopt.Pass,
		gvn.Pass,
		indvars.Pass,
		indvars.Print,
		inferattrs.Pass,
		inline.Always,
		inline.Pass,
		instcombine.Pass,
		instsimplify.Pass,
		jumpthreading.Pass,
		linkage.DropAvailable,
		linkage.Internalize,
		licm.Pass,
		loopdeletion.Pass,
		loopform.LCSSA,
		loopform.Simplify,
		loopidiom.Pass,
		looprotate.Pass,
		loopunroll.Full,
		loopunroll.Pass,
		lowerhints.ConstantIntrinsics,
		lowerhints.Expect,
		mem2reg.Pass,
		memcpyopt.Pass,
		printcfg.DomTree,
		printcfg.Loops,
		printcfg.PostDomTree,
		printmemory.Alias,
		printmemory.MemorySSA,
		printdivergence.Pass,
		printvalues.Facts,
		printvalues.Ranges,
		reassociate.Pass,
		sccp.Interprocedural,
		sccp.Pass,
		simplifycfg.Pass,
		signature.DeadArgs,
		signature.Promote,
		sroa.Pass,
		stripdebug.Pass,
		tailcallelim.Pass,
		unswitch.Pass,
		verify.Function,
		verify.Module,
	}
}
