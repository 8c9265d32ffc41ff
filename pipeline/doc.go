// Package pipeline says what a pass is, and runs passes over a module on all cores.
//
// A pass is a plain value:
//
//	var Pass = pipeline.FunctionPass{Name: "dce", Doc: "Removes unused instructions.", Run: run}
//
//	func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
//		dom := analysis.Dominators.Of(c.Cache)
//		…
//		return pipeline.ChangedInstructions
//	}
//
// [Parse] turns LLVM's -passes syntax into a [Pipeline]. Its output, statistics, remarks and first
// error are the same for any number of workers, provided that each pass keeps to the contract of
// its kind: see [FunctionPass], [CallGraphPass] and [ModulePass].
package pipeline
