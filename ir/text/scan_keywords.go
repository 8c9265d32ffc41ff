package text

import (
	"sync"

	"github.com/ir-opt/iropt/ir"
)

// A keyword is a word that is looked for at nearly every instruction. Its other fields are zero
// where it is not of that sort.
type keyword struct {
	text  string
	op    ir.Opcode
	attr  ir.AttrKind
	flags ir.Flags
}

// A keywordTable is an open hash table that is sparse enough for most lookups to take one probe.
type keywordTable [1024]keyword

var keywords = sync.OnceValue(func() *keywordTable {
	t := new(keywordTable)
	add := func(word string) *keyword {
		k := t.find(word)
		k.text = word
		return k
	}
	for op := ir.OpRet; op.IsInstruction(); op++ {
		if op != ir.OpCondBr {
			add(op.String()).op = op
		}
	}
	for kind := ir.AttrInvalid + 1; kind < ir.AttrString; kind++ {
		add(kind.String()).attr = kind
	}
	add("fast").flags = ir.FastMath
	for flag := ir.InBounds; flag <= ir.ApproxFunc; flag <<= 1 {
		add(flag.String()).flags, _ = ir.ParseFlag(flag.String())
	}
	return t
})

// find returns the entry of word, or an empty one.
func (t *keywordTable) find(word string) *keyword {
	var i uint
	if n := uint(len(word)); n > 0 {
		i = uint(word[0])*131 + uint(word[n/2])*29 + uint(word[n-1])*7 + n*257
	}
	for ; ; i++ {
		if k := &t[i%uint(len(t))]; k.text == "" || k.text == word {
			return k
		}
	}
}

// peekKeyword returns the entry of the next word.
func (p *parser) peekKeyword() *keyword { return p.keywords.find(p.peekWord()) }
