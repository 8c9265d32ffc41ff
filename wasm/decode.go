package wasm

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/ir-opt/iropt/internal/inputlimit"
)

// Magic is how every module in the binary format begins.
const Magic = "\x00asm"

const version = "\x01\x00\x00\x00"

type sectionID uint8

const (
	sectionCustom sectionID = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElem
	sectionCode
	sectionData
	sectionDataCount
	sectionTag
)

// sections lists the standard sections in the order that they must have.
var sections = [...]struct {
	id     sectionID
	name   string
	decode func(*decoder)
	encode func(*encoder) (present bool)
}{
	{sectionType, "type", (*decoder).types, (*encoder).types},
	{sectionImport, "import", (*decoder).imports, (*encoder).imports},
	{sectionFunction, "function", (*decoder).functions, (*encoder).functions},
	{sectionTable, "table", (*decoder).tables, (*encoder).tables},
	{sectionMemory, "memory", (*decoder).memories, (*encoder).memories},
	{sectionGlobal, "global", (*decoder).globals, (*encoder).globals},
	{sectionExport, "export", (*decoder).exports, (*encoder).exports},
	{sectionStart, "start", (*decoder).start, (*encoder).start},
	{sectionElem, "element", (*decoder).elems, (*encoder).elems},
	{sectionDataCount, "data count", (*decoder).dataCount, (*encoder).dataCount},
	{sectionCode, "code", (*decoder).code, (*encoder).code},
	{sectionData, "data", (*decoder).datas, (*encoder).datas},
}

// Options adjust work on a whole module. No result or error depends on it.
type Options struct {
	// Workers is how many function bodies are handled at once; 0 means one for each core.
	Workers int
}

type decoder struct {
	reader    // of the current section
	m         *Module
	defined   []FuncID // those of the function section
	bodies    []reader
	dataTotal *uint32 // what the data count section says, if there is one
}

// Decode reads and validates a module in the binary format. The module does not
// keep data. The error, if any, is an [*Error].
func Decode(data []byte, options Options) (*Module, error) {
	d := &decoder{reader: reader{data: data}, m: new(Module)}
	d.header()
	contents := d.split()
	if d.err != nil {
		return nil, d.err
	}
	for i, content := range contents {
		if content.data == nil {
			continue
		}
		d.reader = content
		sections[i].decode(d)
		if d.finish("section"); d.err != nil {
			d.err.Place = sections[i].name + " section"
			return nil, d.err
		}
	}
	if d.checkCounts(len(data)); d.err != nil {
		return nil, d.err
	}
	d.m.decodeNames()
	if err := d.decodeBodies(options); err != nil {
		return nil, err
	}
	return d.m, nil
}

func (d *decoder) header() {
	if len(d.data) > MaxInputSize {
		d.failf(0, "%v", inputlimit.Err)
	}
	if !bytes.HasPrefix(d.data, []byte(Magic)) {
		d.failf(0, `not a binary WebAssembly module: it does not begin with "\0asm"`)
	}
	d.bytes(uint32(len(Magic)))
	switch found := d.bytes(uint32(len(version))); {
	case bytes.HasSuffix(found, []byte{1, 0}):
		d.check(len(Magic), proposalComponents.neededBy("a component"))
	case string(found) != version:
		d.failf(len(Magic), "unknown binary version % x", found)
	}
}

// split reads the custom sections, and returns the contents of the standard
// ones by their position in sections. Doing this first lets a relocatable object
// be called that, though only its last sections say so.
func (d *decoder) split() (contents [len(sections)]reader) {
	next := 0     // the first standard section that may still come
	trailing := 0 // the first custom section after the latest standard one
	for d.more() {
		start := d.pos
		id := sectionID(d.byte())
		content := d.sized()
		if id == sectionCustom {
			d.custom(content, next)
			continue
		}
		position, err := sectionPosition(id, next)
		if d.check(start, err); d.err == nil {
			contents[position], next, trailing = content, position+1, len(d.m.Customs)
		}
	}
	for i := trailing; next > 0 && i < len(d.m.Customs); i++ {
		d.m.Customs[i].slot = lastSlot
	}
	return contents
}

func sectionPosition(id sectionID, next int) (int, error) {
	for position, section := range sections {
		switch {
		case section.id != id:
		case position < next:
			return 0, fmt.Errorf("the %s section is repeated or out of order", section.name)
		default:
			return position, nil
		}
	}
	if id == sectionTag {
		return 0, proposalExceptions.neededBy("a tag section")
	}
	return 0, fmt.Errorf("malformed section id %d", id)
}

func (d *decoder) custom(content reader, next int) {
	start := content.pos
	name := content.name()
	if content.err != nil {
		d.check(content.err.Offset, content.err.Err)
	}
	if name == "linking" {
		d.check(start, unsupportedError(`a relocatable object (it has a "linking" section) is not supported: link it first`))
	}
	d.m.Customs = append(d.m.Customs, Custom{Name: name, Data: bytes.Clone(content.data[content.pos:]), slot: next + 1})
}

func (d *decoder) checkCounts(end int) {
	if len(d.defined) != len(d.bodies) {
		d.failf(end, "the function section has %d entries and the code section %d", len(d.defined), len(d.bodies))
	}
	if d.dataTotal != nil && uint(*d.dataTotal) != uint(d.m.Datas.IDLimit()) {
		d.failf(end, "the data count is %d and the data section has %d entries", *d.dataTotal, d.m.Datas.IDLimit())
	}
}

// added validates an item that was read at the offset.
func (d *decoder) added(offset int, item Ref) {
	if d.err == nil {
		d.check(offset, d.m.checkItem(item))
	}
}

const funcTypeCode = 0x60

func (d *decoder) types() {
	for start := range d.vector() {
		if form := d.byte(); form != funcTypeCode {
			d.check(start, unknownType(form))
		}
		d.added(start, d.m.Types.Add(FuncType{Params: d.valTypes(), Results: d.valTypes()}).Ref())
	}
}

func (d *decoder) imports() {
	position := 0
	for start := range d.vector() {
		position++
		from := &Import{Module: d.name(), Name: d.name(), position: position}
		d.added(start, d.item(d.externKind(), from))
	}
}

func (d *decoder) externKind() Kind {
	const tag = 4
	start := d.pos
	code := d.byte()
	switch {
	case code <= byte(KindGlobal):
		return Kind(code)
	case code == tag:
		d.check(start, proposalExceptions.neededBy("a tag"))
	default:
		d.failf(start, "malformed import or export kind %d", code)
	}
	return KindFunc
}

// item reads and adds a function, a table, a memory or a global.
func (d *decoder) item(kind Kind, from *Import) Ref {
	switch kind {
	case KindFunc:
		id := d.m.Funcs.Add(Func{Import: from, Type: TypeID(d.u32())})
		if from == nil {
			d.defined = append(d.defined, id)
		}
		return id.Ref()
	case KindTable:
		return d.m.Tables.Add(d.table(from)).Ref()
	case KindMemory:
		limits, shared := d.limits()
		return d.m.Memories.Add(Memory{Import: from, Limits: limits, Shared: shared}).Ref()
	}
	return d.m.Globals.Add(d.global(from)).Ref()
}

func (d *decoder) definitions(kind Kind) {
	for start := range d.vector() {
		d.added(start, d.item(kind, nil))
	}
}

func (d *decoder) functions() { d.definitions(KindFunc) }
func (d *decoder) tables()    { d.definitions(KindTable) }
func (d *decoder) memories()  { d.definitions(KindMemory) }
func (d *decoder) globals()   { d.definitions(KindGlobal) }

func (d *decoder) table(from *Import) Table {
	const withInitializer = 0x40
	start := d.pos
	if d.peek() == withInitializer {
		d.check(start, proposalFuncRefs.neededBy("a table with an initial value"))
	}
	t := d.valType()
	limits, shared := d.limits()
	if shared {
		d.check(start, proposalSharedAll.neededBy("a shared table"))
	}
	return Table{Import: from, Type: t, Limits: limits}
}

// The flags of limits.
const (
	limitsHasMax = 1 << iota
	limitsShared
	limits64
	limitsPageSize
)

func (d *decoder) limits() (limits Limits, shared bool) {
	start := d.pos
	flags := d.byte()
	switch {
	case flags >= limitsPageSize<<1:
		d.failf(start, "malformed limits flags %#02x", flags)
	case flags&limits64 != 0:
		d.check(start, proposalMemory64.neededBy("a 64-bit memory or table"))
	case flags&limitsPageSize != 0:
		d.check(start, proposalPageSizes.neededBy("a page size"))
	}
	limits.Min = uint64(d.u32())
	if flags&limitsHasMax != 0 {
		limits.Max, limits.HasMax = uint64(d.u32()), true
	}
	return limits, flags&limitsShared != 0
}

func (d *decoder) global(from *Import) Global {
	g := Global{Import: from, Type: d.valType()}
	start := d.pos
	mutability := d.byte()
	if mutability > 1 {
		d.failf(start, "malformed mutability %d", mutability)
	}
	g.Mutable = mutability == 1
	if from == nil {
		g.Init = d.constExpr()
	}
	return g
}

func (d *decoder) constExpr() (expr ConstExpr) {
	var body Body
	first, count := d.pos, 0
	for ; d.err == nil; count++ {
		start := d.pos
		in := d.instr(&body)
		switch in.Op {
		case OpEnd:
			if count != 1 {
				d.failf(first, "type mismatch: a constant expression gives %d values", count)
			}
			return expr
		case OpI32Add, OpI32Sub, OpI32Mul, OpI64Add, OpI64Sub, OpI64Mul:
			d.check(start, proposalExtendedConst.neededBy(in.Op.String()+" in a constant"))
		case OpV128Const:
			expr = VectorConst(body.Vector(in))
		default:
			expr = Const(in)
			_, err := d.m.constType(expr)
			d.check(start, err)
		}
	}
	return expr
}

func (d *decoder) exports() {
	taken := map[string]bool{}
	for start := range d.vector() {
		export := Export{Name: d.name(), Item: Ref{d.externKind(), d.u32()}}
		d.check(start, d.m.checkExport(export, taken))
		d.m.Exports = append(d.m.Exports, export)
	}
}

func (d *decoder) start() {
	offset := d.pos
	d.m.Start = new(FuncID(d.u32()))
	d.check(offset, d.m.checkStart())
}

// The flags of segments.
const (
	segmentInactive    = 1 // passive or declarative
	segmentExplicit    = 2 // if active, it names its table or memory; otherwise it is declarative
	segmentExpressions = 4 // its items are expressions, not function indices
)

// placement reads what the flags of a segment say comes first.
func (d *decoder) placement(flags uint32) (mode Mode, target uint32, offset ConstExpr) {
	switch flags &^ segmentExpressions {
	case segmentInactive:
		return Passive, 0, offset
	case segmentInactive | segmentExplicit:
		return Declarative, 0, offset
	case segmentExplicit:
		target = d.u32()
	}
	return Active, target, d.constExpr()
}

func (d *decoder) elems() {
	for start := range d.vector() {
		flags := d.u32()
		if flags >= segmentExpressions<<1 {
			d.failf(start, "malformed element segment flags %d", flags)
		}
		mode, table, offset := d.placement(flags)
		elem := Elem{Mode: mode, Table: TableID(table), Offset: offset, Type: d.elemType(flags)}
		for range d.vector() {
			if flags&segmentExpressions != 0 {
				elem.Items = append(elem.Items, d.constExpr())
			} else {
				elem.Items = append(elem.Items, Const(FuncInstr(OpRefFunc, FuncID(d.u32()))))
			}
		}
		d.added(start, d.m.Elems.Add(elem).Ref())
	}
}

func (d *decoder) elemType(flags uint32) ValType {
	switch start := d.pos; {
	case flags&^segmentExpressions == 0:
	case flags&segmentExpressions != 0:
		return d.valType()
	case d.byte() != 0:
		d.check(start, errors.New("malformed element kind"))
	}
	return FuncRef
}

func (d *decoder) dataCount() { d.dataTotal = new(d.u32()) }

func (d *decoder) code() {
	for range d.vector() {
		d.bodies = append(d.bodies, d.sized())
	}
}

func (d *decoder) datas() {
	for start := range d.vector() {
		flags := d.u32()
		if flags > segmentExplicit {
			d.failf(start, "malformed data segment flags %d", flags)
		}
		mode, memory, offset := d.placement(flags)
		data := Data{Mode: mode, Memory: MemoryID(memory), Offset: offset, Bytes: bytes.Clone(d.bytes(d.u32()))}
		d.added(start, d.m.Datas.Add(data).Ref())
	}
}
