package bitcode

import (
	"runtime"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
	"github.com/ir-opt/iropt/ir/di"
	"github.com/ir-opt/iropt/ir/text"
)

// An item writes a record or a block of a file that no writer would make.
type item func(*bitstream.Writer)

func record(code uint64, ops ...uint64) item {
	return func(w *bitstream.Writer) { w.Record(code, ops...) }
}

func block(id uint64, items ...item) item {
	return func(w *bitstream.Writer) {
		w.Enter(bitstream.NewSchema(id))
		for _, write := range items {
			write(w)
		}
		w.Leave()
	}
}

func chars(s string) (ops []uint64) {
	for _, c := range []byte(s) {
		ops = append(ops, uint64(c))
	}
	return ops
}

func series(n uint64, each func(i uint64) item) (items []item) {
	for i := range n {
		items = append(items, each(i))
	}
	return items
}

// The types that every made file has.
const tI32, tVoid, tSignature, tHuge, numMadeTypes = 0, 1, 2, 3, 4

func madeFile(module ...item) []byte {
	types := block(typeBlock, record(typeInt, 32), record(typeVoid), record(typeFunction, 0, tVoid), record(typeInt, ir.MaxIntWidth))
	var w bitstream.Writer
	for _, c := range chars(magic) {
		w.Fixed(c, 8)
	}
	block(identificationBlock, record(producerCode, chars("LLVM99")...))(&w)
	block(moduleBlock, append([]item{record(modVersion, moduleVersion), types}, module...)...)(&w)
	w.Enter(bitstream.NewSchema(stringTableBlock, bitstream.Layout(stringTableCode).ThenBlob()))
	w.BlobRecord(stringTableCode, []byte("f"))
	w.Leave()
	return w.Bytes()
}

func definition(attrs uint64) item {
	return record(modFunction, 0, 1, tSignature, 0, 0, 0, attrs, 0, 0, 0)
}

func withBody(items ...item) []byte { return madeFile(definition(0), block(functionBlock, items...)) }

func TestReadRefuses(t *testing.T) {
	const far = 1 << 30
	oneBlock, ret := record(funcBlockCount, 1), record(funcRet)
	// In sums, value 0 is a function, value 1 its address as an integer, and value i+2 the sum that operands gives for i.
	sums := func(n uint64, operands func(i uint64) (x, y uint64)) []byte {
		address := record(constCast, castCodes.code(ir.OpPtrToInt), tI32, 0)
		return madeFile(definition(0), block(constantsBlock, append([]item{address}, series(n, func(i uint64) item {
			x, y := operands(i)
			return record(constBinary, 0, x, y)
		})...)...))
	}
	for _, c := range []struct {
		name string
		file []byte
		want string
	}{
		{"old version", madeFile(record(modVersion, 1)), "version of the format"},
		{"new attribute", madeFile(block(attrGroupBlock, record(attrGroupCode, 1, 0, attrFlag, 200))), "unknown attribute 200"},
		{"new type", madeFile(block(typeBlock, record(99))), "unknown kind of type 99"},
		{"new instruction", withBody(oneBlock, record(99)), "unknown kind of instruction 99"},
		{"new field", madeFile(block(metadataBlock, record(47, 1, 0))), "DIAssignID has fields that are unknown"},
		{"old node", madeFile(block(metadataBlock, record(13, 0, 1, 2))), "DISubrange is in an unknown version"},
		{"null in a name", madeFile(block(typeBlock, record(typeName, 'a', 0), record(typeOpaque, 0))), "null byte"},
		{"ptrauth key", madeFile(block(metadataBlock, record(17, 2, di.TagLLVMPtrauthType, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 14))),
			"unknown ptrAuthKey 14"},
		{"no body", madeFile(definition(0)), "has no body"},
		{"no terminator", withBody(oneBlock), "ends before its last block"},
		{"many blocks", withBody(record(funcBlockCount, far), ret), "impossible number of blocks"},
		{"far value", withBody(oneBlock, record(funcFreeze, far, tI32), ret), "unknown value"},
		{"undefined value", withBody(oneBlock, record(funcRet, 0, tI32)), "never defines"},
		{"far node", madeFile(block(metadataBlock, record(mdTuple, far))), "unknown metadata"},
		{"undefined node", madeFile(block(metadataBlock, record(mdTuple, 2))), "never defined"},
		{"far parameter", madeFile(block(attrGroupBlock, record(attrGroupCode, 1, far, attrFlag, 68)),
			block(attrListBlock, record(attrListCode, 1))), "expands beyond the limit"},
		{"wide constants", madeFile(block(constantsBlock, append([]item{record(constSetType, tHuge)},
			series(1000, func(i uint64) item { return record(constInt, 2*i+2) })...)...)), "expands beyond the limit"},
		{"doubling types", madeFile(block(typeBlock, series(60, func(i uint64) item {
			return record(typeLiteral, 0, numMadeTypes-1+i, numMadeTypes-1+i)
		})...)), "expands beyond the limit"},
		{"doubling constants", sums(60, func(i uint64) (x, y uint64) { return i + 1, i + 1 }), "expands beyond the limit"},
		{"deep types", madeFile(block(typeBlock, series(ir.MaxNesting+1, func(i uint64) item {
			return record(typeArray, 1, numMadeTypes-1+i)
		})...)), "limit of 10000"},
		{"deep constants", sums(ir.MaxNesting+2, func(i uint64) (x, y uint64) { return 1, i + 3 }), "limit of 10000"},
		{"constant in itself", sums(1, func(uint64) (x, y uint64) { return 1, 2 }), "contains itself"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := Read("in", c.file, ReadOptions{})
			runtime.ReadMemStats(&after)
			if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), `written by "LLVM99"`) {
				t.Errorf("got %v, want %q and the producer", err, c.want)
			}
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 100<<20 {
				t.Errorf("allocated %d bytes for an input of %d", allocated, len(c.file))
			}
		})
	}
}

func TestReadUpgradesAttributes(t *testing.T) {
	keyText := func(key, value string) []uint64 {
		return append([]uint64{attrKeyText}, chars(key+"\x00"+value+"\x00")...)
	}
	for want, attrs := range map[string][]uint64{
		`{ "frame-pointer"="all" }`:  keyText("no-frame-pointer-elim", "true"),
		`{ "frame-pointer"="none" }`: keyText("no-frame-pointer-elim", "false"),
		`{ null_pointer_is_valid }`:  keyText("null-pointer-is-valid", "true"),
		`{ memory(argmem: read) }`:   {attrFlag, 21, attrFlag, 45},
	} {
		group := record(attrGroupCode, append([]uint64{1, placeCode(ir.OnFunc)}, attrs...)...)
		file := madeFile(block(attrGroupBlock, group), block(attrListBlock, record(attrListCode, 1)), definition(1),
			block(functionBlock, record(funcBlockCount, 1), record(funcRet)))
		m, err := Read("in", file, ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if got := text.String(m); !strings.Contains(got, want) {
			t.Errorf("want %s in:\n%s", want, got)
		}
	}
}
