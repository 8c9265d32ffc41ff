// Package friend has what package ir and package private must both name.
package friend

// A Key can be made only inside this module, and so keeps others from calling what takes one.
type Key struct{ _ struct{} }

// Slots are the numbers by which the text of a whole module refers to what has no name. The
// parameters are package ir's types of those names.
type Slots[Type, Global, AttrSet, Block any] struct {
	Types   map[*Type]int
	Globals map[*Global]int
	Groups  map[*AttrSet]int  // the attributes of functions, calls and variables
	Nodes   []int32           // one more than each node's number, by the node's ID
	Labels  map[*Block]string // the operand form of each block whose address is taken
}

// A Fingerprint sums up a function as it is in memory now. If two taken in one process differ, the
// function was edited between them; if they are equal, it almost surely was not. Names do not count.
type Fingerprint struct {
	CFG uint64 // the blocks and the edges
	All uint64
}
