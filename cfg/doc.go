// Package cfg answers questions about a function's control-flow graph, and splits its blocks and
// edges: block orders, dominators and post-dominators, dominance frontiers and natural loops.
//
// Each structure has a usable zero value and a Compute method that reuses its memory, so that one
// goroutine can keep one of each for function after function. Nothing recurses on the Go stack.
// A structure belongs to one goroutine at a time.
package cfg
