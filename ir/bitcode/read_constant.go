package bitcode

import (
	"slices"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
)

const wrongConstantType = "a constant does not fit its type"

// readConstants reads a block of constants. Those that have no parts are made at once, and the others at the end, since their
// parts may follow them.
func (d *decoder) readConstants(b bitstream.Block) {
	d.require(!d.hasConstants && d.values.isComplete(), "a block of constants is out of place")
	d.hasConstants, d.composites, d.partIDs = true, d.composites[:0], d.partIDs[:0]
	t := d.m.Int(32)
	for code := range d.Records(b) {
		if code == constSetType {
			t = d.typ()
			d.require(t.IsFirstClass() && t.Kind() != ir.LabelType && t.Kind() != ir.MetadataType, "there are no constants of this type")
			continue
		}
		v := d.simpleConstant(t)
		if v == nil {
			d.composites = append(d.composites, d.compositeRecord(t))
		}
		d.values.define(v)
	}
	for i := range d.composites {
		d.makeComposite(&d.composites[i], 1)
	}
}

// simpleConstant returns nil if the record is not of a constant without parts.
func (d *decoder) simpleConstant(t *ir.Type) *ir.Value {
	switch d.Code {
	case constZero:
		d.require(t.Kind() != ir.AMXType && (t.Kind() != ir.TargetType || t.TargetProperties().HasZero), wrongConstantType)
		return ir.Zero(t)
	case constUndef:
		return ir.Undef(t)
	case constPoison:
		return ir.Poison(t)
	case constInt, constWideInt:
		d.require(t.Scalar().IsInt(), wrongConstantType)
		return ir.ConstAPInt(t, d.integer(t.Width()))
	case constFloat:
		d.require(t.Scalar().IsFloat(), wrongConstantType)
		return ir.ConstAPFloat(t, d.float(t.Format()))
	case constString, constCString, constData:
		return d.dataConstant(t)
	case constBlockAddress:
		d.next()
		address := d.blockAddress(d.next(), d.next())
		d.require(address.Type() == t, wrongConstantType)
		return address
	}
	return nil
}

func (d *decoder) integer(width int) apint.Int {
	if d.Code == constWideInt {
		return d.wideInt(width, uint64(len(d.Ops)))
	}
	if width > 64 {
		d.charge(uint64(width / 64))
	}
	return apint.NewSigned(width, decodeSigned(d.next()))
}

func (d *decoder) float(format apfloat.Format) apfloat.Float {
	switch first := d.next(); {
	case format == apfloat.X87: // the sign, the exponent and the top of the significand come first
		return apfloat.FromBits(format, first<<16|d.next()&0xffff, first>>48)
	case format.Bits() > 64:
		return apfloat.FromBits(format, first, d.next())
	default:
		return apfloat.FromBits(format, first&(1<<format.Bits()-1), 0)
	}
}

// dataConstant reads an array or vector of plain numbers.
func (d *decoder) dataConstant(t *ir.Type) *ir.Value {
	if d.Code == constCString {
		d.Ops = append(d.Ops, 0)
	}
	d.require((t.IsArray() || t.IsFixedVector()) && t.Len() == uint64(len(d.Ops)), wrongConstantType)
	elem := t.Elem()
	if t.IsVector() {
		d.require(ir.ArrayOf(elem, t.Len()).HoldsData(), wrongConstantType)
		d.operands = d.operands[:0]
		for _, bits := range d.Ops {
			lane := ir.ConstUint(d.m.Int(elem.Width()), bits)
			d.operands = append(d.operands, ir.ConstCast(ir.OpBitCast, lane, elem))
		}
		return ir.ConstAggregate(t, d.operands...)
	}
	if d.require(t.HoldsData(), wrongConstantType); elem.Width() == 8 {
		return ir.ConstData(t, d.text())
	}
	data := make([]byte, 0, len(d.Ops)*elem.Width()/8)
	for _, bits := range d.Ops {
		data = t.AppendDataElem(data, bits)
	}
	return ir.ConstData(t, string(data))
}

// A blockaddress may name a block of a body that another worker is reading, so it is bound at the end.
type blockKey struct {
	function *ir.Function
	index    uint64
}

type blockAddress struct {
	value  *ir.Value
	offset int // of its first mention
}

func (d *decoder) blockAddress(function, index uint64) *ir.Value {
	v := d.values.at(function)
	d.require(v != nil && v.Op() == ir.OpFunction, "a blockaddress names no function")
	f, _ := v.AsFunction()
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.blockAddresses == nil {
		d.blockAddresses = map[blockKey]*blockAddress{}
	}
	address := d.blockAddresses[blockKey{f, index}]
	if address == nil {
		address = &blockAddress{private.IR.NewUnboundAddress(f), d.Offset()}
		d.blockAddresses[blockKey{f, index}] = address
	}
	address.offset = min(address.offset, d.Offset())
	return address.value
}

func (r *reader) bindBlockAddresses() {
	blocks := map[*ir.Function][]*ir.Block{}
	for key, address := range r.blockAddresses {
		if blocks[key.function] == nil {
			blocks[key.function] = slices.Collect(key.function.Blocks())
		}
		if list := blocks[key.function]; key.index < uint64(len(list)) {
			private.IR.BindAddress(list[key.index], address.value)
		} else {
			r.report(bitstream.Fault{Offset: address.offset, Message: "a blockaddress names no block"})
		}
	}
}
