package bitcode_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ir-opt/iropt/ir/bitcode"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
	"github.com/ir-opt/iropt/ir/text"
)

var mutations = flag.Int("mutations", 3000, "how many files TestChangedRecordsDoNoHarm tries")

// An entry is a block or a record of a file.
type entry struct {
	isBlock bool
	id      uint64 // or code
	entries []*entry
	ops     []uint64
	blob    []byte
}

func takeApart(r *bitstream.Reader, b bitstream.Block, records *[]*entry) *entry {
	block := &entry{isBlock: true, id: b.ID}
	for isRecord := range r.Entries(b) {
		switch {
		case isRecord:
			record := &entry{id: r.Code, ops: slices.Clone(r.Ops), blob: r.Blob}
			block.entries, *records = append(block.entries, record), append(*records, record)
		case r.Sub.ID == bitstream.InfoBlock:
			r.ReadInfo(r.Sub)
		default:
			block.entries = append(block.entries, takeApart(r, r.Sub, records))
		}
	}
	return block
}

func (block *entry) write(w *bitstream.Writer) {
	var abbrevs []bitstream.Abbrev
	for _, e := range block.entries {
		if e.blob != nil {
			fields := slices.Repeat([]bitstream.Field{bitstream.VBR(6)}, len(e.ops))
			abbrevs = append(abbrevs, bitstream.Layout(e.id, fields...).ThenBlob())
		}
	}
	w.Enter(bitstream.NewSchema(block.id, abbrevs...))
	for _, e := range block.entries {
		switch {
		case e.isBlock:
			e.write(w)
		case e.blob != nil:
			w.BlobRecord(e.id, e.blob, e.ops...)
		default:
			w.Record(e.id, e.ops...)
		}
	}
	w.Leave()
}

// disassemble returns the records of a file, and a function that makes a file of them as they then are.
func disassemble(file []byte) (records []*entry, assemble func() []byte) {
	var blocks []*entry
	r := bitstream.NewReader(file, new(bitstream.Info))
	for b := range r.TopLevel(4) {
		blocks = append(blocks, takeApart(&r, b, &records))
	}
	return records, func() []byte {
		var w bitstream.Writer
		for _, c := range file[:4] {
			w.Fixed(uint64(c), 8)
		}
		for _, b := range blocks {
			b.write(&w)
		}
		return w.Bytes()
	}
}

func (record *entry) mutate(random *rand.Rand) {
	ops := append(slices.Clone(record.ops), 0)
	i := random.IntN(len(ops))
	switch random.IntN(8) {
	case 0:
		ops = slices.Delete(ops, i, i+1)
	case 1:
		ops = slices.Insert(ops, i, random.Uint64N(8))
	case 2:
		record.id = random.Uint64N(67)
	case 3:
		ops[i] ^= 1 << random.IntN(64)
	case 4, 5:
		ops[i] = random.Uint64N(2*ops[i]%1000 + 8)
	default:
		ops[i] += random.Uint64N(7) - 3
	}
	record.ops = ops[:max(len(ops)-1, 0)]
}

// Nearly all damage to bytes derails the stream. Damage to records gets past that, to the checks of what they mean.
func TestChangedRecordsDoNoHarm(t *testing.T) {
	seeds := seedFiles(t)
	for i, name := range slices.Sorted(maps.Keys(seeds)) {
		t.Run(name, func(t *testing.T) {
			records, assemble := disassemble(seeds[name])
			random := rand.New(rand.NewPCG(uint64(i), uint64(*mutations)))
			for range *mutations / len(seeds) {
				record := records[random.IntN(len(records))]
				saved := *record
				record.mutate(random)
				checkAnyInput(t, assemble())
				*record = saved
			}
		})
	}
}

// Bitcode can leave out what text must give, and give what text must leave out.
func TestEachNumberOfANodeMayBeZeroOrOne(t *testing.T) {
	records, assemble := disassemble(encode(t, parse(t, readFile(t, "testdata/nodes.ll")), 1))
	for _, record := range records {
		for i, x := range record.ops {
			record.ops[i] = 1 - min(x, 1)
			if m, err := bitcode.Read("in", assemble(), bitcode.ReadOptions{Workers: 1}); err == nil {
				if _, err := text.ReadString("out", text.String(m), text.ReadOptions{Workers: 1}); err != nil {
					t.Errorf("number %d of a record %d: %v", i, record.id, err)
				}
			}
			record.ops[i] = x
		}
	}
}
