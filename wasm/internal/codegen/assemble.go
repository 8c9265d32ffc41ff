package codegen

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/wasm"
)

// keepOnStack leaves a value on the stack from its local.set to a later local.get, where the code
// between leaves the stack as it found it.
func keepOnStack(code []step, locals int) {
	// An offer is a local.set whose value could still be on the stack.
	type offer struct{ index, height int }
	var offers []offer
	type history struct{ offer, set, read int }
	latest := make([]history, locals)
	var bases []int
	height, lastBranch := 0, 0
	for i := range code {
		s := &code[i]
		switch height -= int(s.pops); s.Op {
		case wasm.OpElse:
			height = bases[len(bases)-1]
		case wasm.OpEnd:
			height, bases = bases[len(bases)-1], bases[:len(bases)-1]
		}
		for len(offers) > 0 && offers[len(offers)-1].height > height {
			offers = offers[:len(offers)-1]
		}
		if s.Op.Effects()&wasm.Control != 0 {
			lastBranch = i
		}
		switch s.Op {
		case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
			bases = append(bases, height)
			fallthrough
		case wasm.OpElse:
			height++ // what is outside a scope is out of reach
		case wasm.OpLocalSet:
			latest[s.local()] = history{offer: len(offers), set: i}
			offers = append(offers, offer{i, height})
		case wasm.OpLocalTee:
			latest[s.local()] = history{}
		case wasm.OpLocalGet:
			local := &latest[s.local()]
			if local.offer < len(offers) && offers[local.offer] == (offer{local.set, height}) {
				set := &code[local.set]
				if set.Op = wasm.OpLocalTee; s.isLast && max(local.read, lastBranch) < local.set || s.value == set.value && s.value.uses == 1 {
					set.Op = wasm.OpNop
				}
				s.Op, offers = wasm.OpNop, offers[:local.offer]
			}
			local.read = i
		}
		height += int(s.pushes)
	}
}

// assemble numbers the locals and labels, and fills in the body.
func (f *Func) assemble(code []step) {
	ids := f.declareLocals(code)
	out := make([]wasm.Instr, 0, len(code))
	depths := f.labels.take(len(code)) // by the index of a scope's first step
	depth := wasm.Label(0)
	for i, s := range code {
		switch s.Op {
		case wasm.OpNop:
			continue
		case wasm.OpLocalGet, wasm.OpLocalSet, wasm.OpLocalTee:
			s.Instr = wasm.LocalInstr(s.Op, ids[s.local()])
		case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
			depth++
			depths[i] = depth
		case wasm.OpEnd:
			depth--
		case wasm.OpBr, wasm.OpBrIf:
			s.Instr = wasm.BranchInstr(s.Op, depth-depths[s.Label()])
		case wasm.OpBrTable:
			targets := f.Body.Targets(s.Instr)
			for j, target := range targets {
				targets[j] = depth - depths[target]
			}
		}
		out = append(out, s.Instr)
	}
	f.Body.Code = append(out, wasm.Plain(wasm.OpEnd))
}

// declareLocals returns the final ID of each local. Those that are used most get the ones of one byte,
// and otherwise they are grouped by type.
func (f *Func) declareLocals(code []step) []wasm.LocalID {
	uses := make([]int, len(f.locals))
	for _, s := range code {
		if s.Op.Immediate() == wasm.ImmLocal {
			uses[s.local()]++
		}
	}
	ids := make([]wasm.LocalID, len(f.locals))
	var declared []int
	for local, n := range uses {
		if ids[local] = wasm.LocalID(local); local >= len(f.params) && n > 0 {
			declared = append(declared, local)
		}
	}
	const oneByteIDs = 128
	short := min(max(oneByteIDs-len(f.params), 0), len(declared))
	byType := func(a, b int) int { return cmp.Compare(f.locals[b], f.locals[a]) }
	slices.SortStableFunc(declared, func(a, b int) int { return uses[b] - uses[a] })
	slices.SortStableFunc(declared[:short], byType)
	slices.SortStableFunc(declared[short:], byType)
	for i, local := range declared {
		ids[local] = wasm.LocalID(len(f.params) + i)
		if i == 0 || f.locals[local] != f.locals[declared[i-1]] {
			f.Body.Locals = append(f.Body.Locals, wasm.LocalGroup{Type: f.locals[local]})
		}
		f.Body.Locals[len(f.Body.Locals)-1].Count++
	}
	return ids
}
