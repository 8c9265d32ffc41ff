package sroa

import (
	"strconv"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// allocate gives a partition its alloca, and if that stays in memory its lifetime markers. Where
// those would multiply the code, it lives as long as the function.
func (s *splitter) allocate(p *partition, index int) {
	old := s.alloca
	p.alloca = old.Function().Arena().NewInstr(ir.OpAlloca, old.Type(), ir.ConstInt(old.Module().Int(32), 1))
	ir.Alloca{Value: p.alloca}.SetAllocatedType(p.typ)
	p.alloca.SetAlign(max(old.Align().AtOffset(p.begin), p.typ.Align())).SetLoc(old.Loc())
	p.alloca.SetName(old.Name() + ".sroa." + strconv.Itoa(index)).InsertBefore(old.Value)
	if p.promotable || len(s.markers)*len(s.partitions) > s.splitBudget() {
		return
	}
	for _, marker := range s.markers {
		made := marker.Clone()
		made.SetOperand(0, p.alloca)
		made.InsertBefore(marker)
	}
}

// rewrite makes the part of sl that is in p access p's alloca.
func (s *splitter) rewrite(p *partition, sl *slice) {
	s.builder.MoveBefore(sl.user)
	switch sl.user.Op() {
	case ir.OpLoad:
		s.rewriteLoad(p, sl)
	case ir.OpStore:
		s.rewriteStore(p, sl)
	case ir.OpCall:
		s.rewriteMemIntrinsic(p, sl)
	default:
		s.rewriteChoice(p, sl)
	}
}

// address returns a pointer into p that can stand for the operand of sl, and its alignment.
func (s *splitter) address(p *partition, sl *slice) (*ir.Value, ir.Align) {
	offset, _ := p.clip(sl)
	pointer := s.advance(p.alloca, offset)
	if t := sl.user.Operand(sl.operand).Type(); t != pointer.Type() {
		pointer = s.builder.AddrSpaceCast(pointer, t)
	}
	return pointer, p.alloca.Align().AtOffset(offset)
}

// repoint keeps a load or store, with a new address.
func (s *splitter) repoint(p *partition, sl *slice) {
	pointer, align := s.address(p, sl)
	if sl.user.IsAtomic() && align < sl.user.Align() {
		// It must stay as aligned as it was.
		p.alloca.SetAlign(max(p.alloca.Align(), sl.user.Align()))
		offset, _ := p.clip(sl)
		align = p.alloca.Align().AtOffset(offset)
	}
	sl.user.SetOperand(sl.operand, pointer)
	sl.user.SetAlign(align).SetMetadata(ir.MDInvariantGroup, nil)
}

func (s *splitter) loadWhole(p *partition) *ir.Value {
	return s.builder.Load(p.typ, p.alloca).SetAlign(p.alloca.Align())
}

// read returns the bytes of sl in p as a value of type t.
func (s *splitter) read(p *partition, sl *slice, t *ir.Type) *ir.Value {
	if !p.holdsInRegister(sl) {
		pointer, align := s.address(p, sl)
		return s.builder.Load(t, pointer).SetAlign(align)
	}
	offset, size := p.clip(sl)
	value := s.loadWhole(p)
	switch part := p.partType(offset, size); {
	case size == p.size():
	case p.form == asVector:
		value = s.extractLanes(value, part, int(offset/int64(p.typ.Elem().StoreSize())))
	default:
		value = s.extractInteger(s.convert(value, intOfBytes(t.Module(), p.size())), part, offset)
	}
	return s.convert(value, t)
}

// write sets the bytes of sl in p.
func (s *splitter) write(p *partition, sl *slice, value *ir.Value) {
	if !p.holdsInRegister(sl) {
		pointer, align := s.address(p, sl)
		s.builder.Store(value, pointer).SetAlign(align)
		return
	}
	offset, size := p.clip(sl)
	value = s.convert(value, p.partType(offset, size))
	switch {
	case size == p.size():
	case p.form == asVector:
		value = s.insertLanes(s.loadWhole(p), value, int(offset/int64(p.typ.Elem().StoreSize())))
	default:
		whole := s.convert(s.loadWhole(p), intOfBytes(value.Module(), p.size()))
		value = s.convert(s.insertInteger(whole, value, offset, false), p.typ)
	}
	s.builder.Store(value, p.alloca).SetAlign(p.alloca.Align())
}

func (s *splitter) rewriteLoad(p *partition, sl *slice) {
	load, t := sl.user, p.accessType(sl)
	switch {
	case t != load.Type():
		if sl.loaded == nil {
			sl.loaded = ir.Zero(load.Type())
		}
		sl.loaded = s.insertInteger(sl.loaded, s.read(p, sl, t), max(p.begin-sl.begin, 0), true)
	case p.promotable:
		if sl.loaded = s.read(p, sl, t); sl.loaded.Op() == ir.OpLoad {
			local.CopyLoadMetadata(sl.loaded, load)
		}
	default:
		s.repoint(p, sl)
		return
	}
	sl.replaced = true
}

func (s *splitter) rewriteStore(p *partition, sl *slice) {
	value, t := sl.user.Operand(0), p.accessType(sl)
	if t == value.Type() && !p.promotable {
		s.repoint(p, sl)
		return
	}
	s.write(p, sl, s.extractInteger(value, t, max(p.begin-sl.begin, 0)))
	sl.replaced = true
}

func (s *splitter) rewriteMemIntrinsic(p *partition, sl *slice) {
	mem, _ := sl.user.AsMemIntrinsic()
	if !sl.splittable {
		pointer, align := s.address(p, sl)
		setPointerArg(mem.Call, sl.operand, pointer, align)
		return
	}
	sl.replaced = true
	offset, size := p.clip(sl)
	skipped := max(p.begin-sl.begin, 0)
	var other *ir.Value
	var otherAlign ir.Align
	if !mem.IsSet() {
		s.revisit(mem.Arg(1 - sl.operand))
		other = s.advance(mem.Arg(1-sl.operand), skipped)
		otherAlign = [...]ir.Align{mem.SourceAlign(), mem.DestAlign()}[sl.operand].AtOffset(skipped)
	}
	switch t := p.partType(offset, size); {
	case !p.holdsInRegister(sl):
		pointer, align := s.address(p, sl)
		piece := ir.Call{Value: s.builder.Insert(mem.Clone())}
		piece.KeepMetadata(ir.MDAliasScope, ir.MDNoAlias, ir.MDAccessGroup)
		piece.SetOperand(2, ir.ConstInt(mem.Length().Type(), size))
		if setPointerArg(piece, sl.operand, pointer, align); other != nil {
			setPointerArg(piece, 1-sl.operand, other, otherAlign)
		}
	case mem.IsSet():
		s.write(p, sl, s.repeatByte(mem.Source(), t))
	case sl.operand == 0:
		load := s.builder.Load(t, other).SetAlign(otherAlign).SetName(p.alloca.Name() + ".copyload")
		tagPiece(load, mem.Value, skipped, size)
		s.write(p, sl, load)
	default:
		tagPiece(s.builder.Store(s.read(p, sl, t), other).SetAlign(otherAlign), mem.Value, skipped, size)
	}
}

func setPointerArg(call ir.Call, i int, pointer *ir.Value, align ir.Align) {
	call.SetOperand(i, pointer)
	call.RemoveAttrs(ir.OnParam(i), ir.AttrAlign, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull)
	call.AddAttrs(ir.OnParam(i), ir.AttrAlign.Of(uint64(align)))
	call.SetTail(0)
}

// tagPiece gives a load or store the alias metadata of the bytes of a copy that it stands for.
func tagPiece(piece, whole *ir.Value, offset, size int64) {
	piece.CopyMetadata(whole, ir.MDAliasScope, ir.MDNoAlias, ir.MDAccessGroup, ir.MDParallelLoopAccess)
	fields := whole.Metadata(ir.MDTBAAStruct)
	for i := 0; fields != nil && i+2 < fields.NumOperands(); i += 3 {
		begin, _ := fields.Operand(i).Uint64()
		if length, _ := fields.Operand(i + 1).Uint64(); begin == uint64(offset) && length == uint64(size) {
			piece.SetMetadata(ir.MDTBAA, fields.Operand(i+2))
			return
		}
	}
}

// rewriteChoice gives a phi or select the new address, which is made next to the alloca so that it is
// available on every edge.
func (s *splitter) rewriteChoice(p *partition, sl *slice) {
	choice := sl.user
	old := choice.Operand(sl.operand)
	if old.ID() > p.alloca.ID() || old == p.alloca {
		return // an earlier slice has replaced all equal entries
	}
	if choice.Op() == ir.OpPhi {
		s.builder.MoveBefore(s.alloca.Value)
	}
	pointer, align := s.address(p, sl)
	choice.ReplaceOperand(old, pointer)
	for access := range choice.Users() {
		access.SetAlign(min(access.Align(), align)).SetMetadata(ir.MDInvariantGroup, nil)
	}
}
