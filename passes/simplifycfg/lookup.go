package simplifycfg

// A dense switch that picks constants becomes arithmetic on its condition, or a load from a table.

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

const (
	minLookupCases = 3
	maxFilledGap   = 64 // entries added to cover all values of the condition, and so save the range check
)

// A column is what one phi gets for each index. An index that cannot occur has nil.
type column []*ir.Value

// A lookup is the plan for one switch.
type lookup struct {
	resultTable
	base    apint.Int // the condition's value at index 0
	size    int
	columns []column

	checksRange bool // the default is taken beyond the table
	checksHoles bool // and for the indices within it that are no case
}

// lookUp replaces a switch by a lookup for each phi that it decides.
func (s *simplifier) lookUp(sw ir.Switch) bool {
	if sw.NumCases() < minLookupCases {
		return false
	}
	table, ok := s.resultsOf(sw)
	if !ok {
		return false
	}
	l := lookup{resultTable: table}
	if !s.plan(&l, sw) {
		return false
	}
	at, index := ir.Before(sw.Value), sw.Condition()
	indexType := index.Type()
	if !l.base.IsZero() {
		index = at.Sub(index, ir.ConstAPInt(indexType, l.base)).SetName("switch.tableidx")
	}
	if l.checksRange {
		s.guard(sw, at.Cmp(ir.ULT, index, ir.ConstInt(indexType, int64(l.size))), "switch.lookup")
	}
	if l.checksHoles {
		isCase := make(column, l.size)
		for i := range isCase {
			isCase[i] = s.f.Module().Bool(l.columns[0][i] != nil)
		}
		s.guard(sw, isCase.shiftOut(at, index, s.f.Module().Int(1)).SetName("switch.lobit"), "switch.hit")
	}
	results := make([]*ir.Value, len(l.phis))
	for i, phi := range l.phis {
		results[i] = s.compute(at, l.columns[i], index, phi.Type())
	}
	s.finishWith(sw.Value, &l.resultTable, results)
	return s.did("switches turned into lookups")
}

// guard moves a switch to a new block that is entered if cond holds. Otherwise the default is taken.
func (s *simplifier) guard(sw ir.Switch, cond *ir.Value, name string) {
	b := sw.Block()
	rest := b.SplitBefore(sw.Value, name)
	br := ir.Before(b.Last()).CondBr(cond, rest, sw.Default())
	if t := readSwitch(sw); t.weighted {
		var total uint64
		for _, c := range t.cases {
			total += c.weight
		}
		br.SetBranchWeights(ir.BranchWeights{Weights: []uint64{total, t.otherwise.weight}})
	}
	s.SetTerminator(b.Last(), br, rest)
}

// plan lays out the table, and reports whether it is worth having and allowed.
func (s *simplifier) plan(l *lookup, sw ir.Switch) bool {
	low, high := signedBounds(sw)
	limit := max(100*len(l.cases)/minTableDensity, 64)
	if l.base, l.size = low, high.Sub(low).Limited(limit)+1; l.size > limit {
		return false
	}
	hasDefault := !reroute.IsUnreachable(sw.Default())
	fitsRegisters := func(size int) bool {
		return !slices.ContainsFunc(l.phis, func(phi ir.Phi) bool { return !s.fitsRegister(size, phi.Type()) })
	}
	if !isDense(len(l.cases), high.Sub(low)) && !fitsRegisters(l.size) {
		return false
	}
	if last := high.Limited(64); !low.IsNegative() && (l.otherwise != nil || !hasDefault) && last < 64 && fitsRegisters(last+1) {
		l.base, l.size = apint.Zero(low.Width()), last+1
	}
	l.checksHoles = hasDefault && l.otherwise == nil && l.size > len(l.cases)
	if l.checksHoles && (len(l.cases) < minTableCases || !s.fitsRegister(l.size, s.f.Module().Int(1))) {
		return false
	}
	l.checksRange = hasDefault && (low.Width() > 30 || l.size < 1<<low.Width())
	if l.checksRange && l.otherwise != nil && l.base.IsZero() {
		if last := values.At(nil, sw.Value).TightRange(sw.Condition(), false).UMax().Limited(maxFilledGap); last < maxFilledGap && fitsRegisters(last+1) {
			l.size, l.checksRange = max(l.size, last+1), false
		}
	}
	for i, phi := range l.phis {
		c := l.column(i)
		if l.columns = append(l.columns, c); !s.canCompute(c, phi.Type()) {
			return false
		}
	}
	return true
}

func (l *lookup) column(phi int) column {
	c := make(column, l.size)
	if l.otherwise != nil {
		for i := range c {
			c[i] = l.otherwise[phi]
		}
	}
	for i, value := range l.cases {
		c[value.Sub(l.base).Uint64()] = l.results[i][phi]
	}
	return c
}

// fitsRegister reports whether that many values of a type can be packed into one legal integer.
func (s *simplifier) fitsRegister(n int, t *ir.Type) bool {
	return t.IsInt() && n*t.Width() <= s.f.Module().Layout().LargestLegalWidth()
}

func (s *simplifier) canCompute(c column, t *ir.Type) bool {
	if _, _, linear := c.line(); linear || c.only(t) != nil {
		return true
	}
	if !s.tables {
		return false
	}
	if s.fitsRegister(len(c), t) {
		return true
	}
	machine := s.c.Target().Machine
	forbidden, _ := s.f.Attrs().Func().Text("no-jump-tables")
	isLoadable := t.IsPointer() || t.IsFloat() || t.IsInt() && t.Width() >= 8 && t.Width()&(t.Width()-1) == 0 && machine.FitsRegister(t.Width())
	return machine.JumpTables && forbidden != "true" && isLoadable
}

// compute makes the code that gives a column's entry at an index.
func (s *simplifier) compute(at *ir.Builder, c column, index *ir.Value, t *ir.Type) *ir.Value {
	if only := c.only(t); only != nil {
		return only
	}
	if start, step, ok := c.line(); ok {
		result := at.Resize(index, t, false)
		if !step.IsOne() {
			result = at.Mul(result, ir.ConstAPInt(t, step)).SetName("switch.idx.mult")
		}
		if !start.IsZero() {
			result = at.Add(result, ir.ConstAPInt(t, start)).SetName("switch.offset")
		}
		return result
	}
	if s.fitsRegister(len(c), t) {
		return c.shiftOut(at, index, t).SetName("switch.masked")
	}
	entries := slices.Clone(c)
	for i, entry := range entries {
		if entry == nil {
			entries[i] = ir.Poison(t)
		}
	}
	init := ir.ConstAggregate(ir.ArrayOf(t, uint64(len(c))), entries...)
	table := ir.NewGlobal(ir.OpVariable, "switch.table."+s.f.Name(), init.Type(), s.f.Module().Layout().GlobalsAddrSpace())
	table.SetInit(init)
	table.MakeLocal(ir.Private)
	table.Constant, table.UnnamedAddr, table.Align = true, ir.GloballyUnnamed, t.PrefAlign()
	s.f.AddHelper(table)
	index = at.Resize(index, table.Value().Type().IndexType(), false)
	address := at.GEP(init.Type(), table.Value(), ir.Zero(index.Type()), index).SetFlags(ir.InBounds | ir.NUSW)
	return at.Load(t, address.SetName("switch.gep")).SetName("switch.load")
}

// only returns the one value that can stand for all entries, or nil.
func (c column) only(t *ir.Type) *ir.Value {
	only := ir.Poison(t)
	for _, entry := range c {
		switch {
		case entry == nil || entry.IsPoison() || entry == only:
		case only.IsPoison():
			only = entry
		default:
			return nil
		}
	}
	return only
}

// line returns the start and the step, if the entries are integers on a line.
func (c column) line() (start, step apint.Int, ok bool) {
	isInt := func(entry *ir.Value) bool { return entry != nil && entry.Op() == ir.OpConstInt }
	i := 0
	for i+1 < len(c) && !(isInt(c[i]) && isInt(c[i+1])) {
		i++
	}
	if i+1 >= len(c) {
		return start, step, false
	}
	step = intOf(c[i+1]).Sub(intOf(c[i]))
	start = intOf(c[i]).Sub(step.Mul(apint.New(step.Width(), uint64(i))))
	expected := start
	for _, entry := range c {
		if entry != nil && !entry.IsUndefOrPoison() && (!isInt(entry) || !intOf(entry).Eq(expected)) {
			return start, step, false
		}
		expected = expected.Add(step)
	}
	return start, step, true
}

// shiftOut packs a column of integers into one constant, and makes the shift that takes an entry out.
func (c column) shiftOut(at *ir.Builder, index *ir.Value, t *ir.Type) *ir.Value {
	width := 8
	for width < len(c)*t.Width() {
		width *= 2
	}
	packed, packedType := apint.Zero(width), at.Module().Int(width)
	for i, entry := range c {
		if entry != nil && entry.Op() == ir.OpConstInt {
			packed = packed.Insert(i*t.Width(), intOf(entry))
		}
	}
	amount := at.Resize(index, packedType, false)
	if t.Width() > 1 {
		amount = at.Mul(amount, ir.ConstInt(packedType, int64(t.Width()))).SetFlags(ir.NUW | ir.NSW).SetName("switch.shiftamt")
	}
	return at.Resize(at.LShr(ir.ConstAPInt(packedType, packed), amount).SetName("switch.downshift"), t, false)
}
