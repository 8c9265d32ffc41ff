// Package text reads and writes modules in LLVM's text form, that of .ll files. Function bodies and
// metadata are read and printed in parallel.
package text

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/ir-opt/iropt/internal/inputlimit"
	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/internal/textfile"
	"github.com/ir-opt/iropt/internal/upgrade"
	"github.com/ir-opt/iropt/ir"
)

// ReadOptions adjust [Read].
type ReadOptions = ir.ReadOptions

// Read parses a module and upgrades what older versions of LLVM wrote. It does not verify it. name
// is for messages, and an error is an [*ir.Error]. The result refers to data only under
// [ir.ReadOptions.KeepData].
func Read(name string, data []byte, options ReadOptions) (*ir.Module, error) {
	if !options.KeepData && len(data) <= inputlimit.Size {
		data = bytes.Clone(data)
	}
	decoded, err := textfile.Decode(data)
	if err != nil {
		return nil, &ir.Error{Source: ir.Source{Name: name}, Message: err.Error()}
	}
	return ReadString(name, decoded, options)
}

// ReadString is [Read] for text that is already UTF-8 without a byte-order mark. The module's names
// point into it, so nothing is copied.
func ReadString(name, text string, options ReadOptions) (*ir.Module, error) {
	if len(text) > inputlimit.Size {
		return nil, &ir.Error{Source: ir.Source{Name: name}, Message: inputlimit.Err.Error()}
	}
	r := newReader(ir.Source{Name: name, Text: text}, options)
	// Each step needs all that the earlier ones define, so that only local values and metadata nodes
	// are ever used before they exist, and the large steps can run in parallel.
	for _, step := range []func(){
		r.outline, r.readModuleProperties, r.readTypes, r.readAttrGroups, r.readGlobalHeads,
		r.readNumberedMetadata, r.readNamedMetadata, r.readGlobalTails, r.bindBlockAddresses, r.readUseListOrders,
	} {
		if step(); r.err != nil {
			if c, found := invisibleOnLine(text, int(r.err.Pos)-1); found {
				r.err.Message += fmt.Sprintf(" (this line has the invisible character %U)", c)
			}
			return nil, r.err
		}
	}
	upgrade.Module(r.module)
	if err := upgrade.DebugInfo(r.module, options); err != nil {
		return nil, err
	}
	return r.module, nil
}

// invisibleOnLine finds what pasting from a web page or a terminal leaves, and an excerpt would not
// show: a character that does not print, outside strings and comments, on the line that holds offset.
func invisibleOnLine(text string, offset int) (c rune, found bool) {
	if offset < 0 || offset > len(text) {
		return 0, false
	}
	quoted := false
	for _, c := range text[strings.LastIndexByte(text[:offset], '\n')+1:] {
		switch {
		case c == '\n' || c == ';' && !quoted:
			return 0, false
		case c == '"':
			quoted = !quoted
		case !quoted && c != '\t' && c != '\r' && !strconv.IsPrint(c):
			return c, true
		}
	}
	return 0, false
}

// A reader holds what all the parsers of one module share.
type reader struct {
	module  *ir.Module
	text    string
	options ReadOptions
	parsers []*parser // one per worker

	entities [numEntityKinds][]span

	types           map[name]*typeDefinition
	attrGroups      map[uint32]*ir.AttrSet
	comdats         map[string]*ir.Comdat
	heads           []globalHead
	numberedGlobals map[uint32]*ir.Global
	nodes           nodeTable

	mu             sync.Mutex // guards this group
	err            *ir.Error  // the first in the text
	blockAddresses map[blockKey]*blockAddress
	implicit       map[*ir.Function]implicitCall
}

func newReader(source ir.Source, options ReadOptions) *reader {
	const bytesPerWorker = 32 << 10
	r := &reader{
		module: ir.NewModule(), text: source.Text, options: options,
		types: map[name]*typeDefinition{}, attrGroups: map[uint32]*ir.AttrSet{},
		numberedGlobals: map[uint32]*ir.Global{}, blockAddresses: map[blockKey]*blockAddress{},
		implicit: map[*ir.Function]implicitCall{},
	}
	r.module.Source, r.module.SourceFilename = source, source.Name
	for range min(parallel.Workers(options.Workers), 1+len(r.text)/bytesPerWorker) {
		r.parsers = append(r.parsers, &parser{reader: r, m: r.module, keywords: keywords(), arena: new(ir.Arena)})
	}
	return r
}

// A parser reads one top-level entity at a time, on one goroutine. It reports a fault by panicking
// with a syntaxError, which [parser.within] recovers.
type parser struct {
	cursor
	*reader
	m        *ir.Module
	keywords *keywordTable
	arena    *ir.Arena
	depth    int  // of nested types, constants and metadata
	drafting bool // whether metadata nodes can only be drafts yet

	// Stacks for the parts of what is being read. Who pushes on one cuts it back.
	valueStack []*ir.Value
	typeStack  []*ir.Type
	nodeStack  []*ir.Metadata
	// Scratch space that does not nest.
	attrs    []ir.Attr
	attrSets []*ir.AttrSet
	ints     []uint64
	blocks   []*ir.Block
	flagSets [ir.AttrString]*ir.AttrSet

	body functionBody
}

type syntaxError struct {
	pos     int
	message string
}

// within runs read on a part of the text, and records the fault if it finds one.
func (p *parser) within(part span, read func()) {
	defer func() {
		if recovered := recover(); recovered != nil {
			fault, ok := recovered.(syntaxError)
			if !ok {
				panic(recovered)
			}
			p.depth, p.valueStack, p.typeStack, p.nodeStack = 0, nil, nil, nil
			p.report(fault.pos, fault.message)
		}
	}()
	p.src, p.pos = p.text[:part.end], int(part.start)
	read()
}

func (r *reader) report(pos int, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err == nil || position(pos) < r.err.Pos {
		r.err = &ir.Error{Source: r.module.Source, Pos: position(pos), Message: message}
	}
}

func position(offset int) ir.Pos { return ir.Pos(offset + 1) }

// inOrder runs read on each entity of a kind, which it must read whole, until one fails.
func (r *reader) inOrder(kind entityKind, read func(*parser)) {
	p := r.parsers[0]
	for _, entity := range r.entities[kind] {
		if r.err != nil {
			return
		}
		p.within(entity, func() {
			read(p)
			p.expectEnd()
		})
	}
}

// inParallel runs read for 0 to n-1 on all workers, a batch at a time.
func (r *reader) inParallel(n, batch int, read func(p *parser, i int)) {
	parallel.For(len(r.parsers), (n+batch-1)/batch, func(worker, b int) {
		for i := b * batch; i < min(n, (b+1)*batch); i++ {
			read(r.parsers[worker], i)
		}
	})
}

// nest guards the recursion of types, constants and metadata. The caller decrements depth.
func (p *parser) nest() {
	if p.depth++; p.depth > ir.MaxNesting {
		p.fail(tooDeep)
	}
}

var tooDeep = fmt.Sprintf("nested deeper than the limit of %d", ir.MaxNesting)
