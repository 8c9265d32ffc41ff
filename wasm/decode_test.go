package wasm_test

import (
	"bytes"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/wasm"
)

const huge = "\xff\xff\xff\xff\x0f"

func malformed() map[string][]byte {
	return map[string][]byte{
		"offset 0x0: not a binary WebAssembly module":                   []byte("(module)"),
		"offset 0x4: unknown binary version 02":                         []byte("\x00asm\x02\x00\x00\x00"),
		"offset 0xe: unexpected end: 4294967295 bytes":                  append(module(), "\x01"+huge...),
		"offset 0x8: malformed section id 14":                           module("\x0e"),
		"offset 0xb: the type section is repeated or out of order":      module("\x03\x00", "\x01\x00"),
		"offset 0xa: malformed UTF-8":                                   module("\x00\x01\xff"),
		"offset 0xb: type section: size mismatch":                       module("\x01\x00\x00"),
		"offset 0xf: type section: unexpected end":                      module("\x01" + huge),
		"offset 0xf: code section: unexpected end":                      module("\x0a" + huge),
		"offset 0x12: element section: unexpected end":                  module("\x09\x01\x01\x00" + huge),
		"offset 0xa: type section: integer too large":                   module("\x01\x80\x80\x80\x80\x10"),
		"offset 0xa: type section: integer representation too long":     module("\x01\x80\x80\x80\x80\x80\x00"),
		"the function section has 1 entries and the code section 0":     module("\x01\x01\x60\x00\x00", "\x03\x01\x00"),
		"the data count is 4294967295":                                  module("\x0c" + huge),
		"offset 0x16: function 0: too many locals":                      withBody("\x01" + huge + "\x7f\x0b"),
		"offset 0x1d: function 0: unexpected end":                       withBody("\x00\x0e" + huge),
		"offset 0x18: function 0: integer too large":                    withBody("\x00\x41\xff\xff\xff\xff\x4f\x1a\x0b"),
		"offset 0x18: function 0: size mismatch":                        withBody("\x00\x0b\x01"),
		"offset 0x17: function 0: unknown opcode 0xff":                  withBody("\x00\xff\x0b"),
		"offset 0x17: function 0: unknown opcode 0xfc 0x100":            withBody("\x00\xfc\x80\x02\x0b"),
		"offset 0x17: function 0: else: there is no if":                 withBody("\x00\x05\x0b"),
		"offset 0x19: function 0: i32.eqz: type mismatch: expected i32": withBody("\x00\x42\x00\x45\x0b"),
		"data count section required":                                   append(withBody("\x00\xfc\x09\x00\x0b"), "\x0b\x03\x01\x01\x00"...),
	}
}

func wantRefused(t *testing.T, data []byte, reason string) error {
	t.Helper()
	_, err := wasm.Decode(data, wasm.Options{})
	if located, ok := errors.AsType[*wasm.Error](err); !ok || located.Offset < 0 || !strings.Contains(err.Error(), reason) {
		t.Errorf("got error %v, want %q with an offset", err, reason)
	}
	return err
}

func TestMalformedModules(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for reason, data := range malformed() {
		if err := wantRefused(t, data, reason); errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%v is taken for a proposal", err)
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("false counts cost %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestUnsupportedIsNamed(t *testing.T) {
	for _, test := range []struct {
		name string
		data []byte
	}{
		{"relocatable object", module("\x01\x01\x5f\x00", "\x00\x07linking\x02")},
		{"component model", []byte("\x00asm\x0d\x00\x01\x00")},
		{"(GC)", module("\x01\x01\x5f\x00")},
		{"(GC)", withBody("\x00\xfb\x00\x00\x0b")},
		{"exception handling", module("\x0d\x00")},
		{"exception handling", withBody("\x00\x1f\x40\x00\x0b\x0b")},
		{"memory64", module("\x05\x01\x04\x01")},
		{"multiple memories", module("\x05\x02\x00\x01\x00\x01")},
		{"multiple memories", withBody("\x00\x28\x42\x01\x00\x0b")},
		{"typed function references", withBody("\x01\x01\x63\x00\x0b")},
		{"typed function references", withBody("\x00\xd0\x00\x0b")},
		{"relaxed SIMD", withBody("\x00\xfd\x80\x02\x0b")},
		{"extended constant", module("\x06\x01\x7f\x00\x41\x01\x41\x01\x6a\x0b")},
	} {
		if err := wantRefused(t, test.data, test.name); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%v is not ErrUnsupported", err)
		}
	}
}

func TestInvalidModules(t *testing.T) {
	for _, test := range [][2]string{
		{`(func (result i32))`, "expected i32, found nothing"},
		{`(func i32.const 1)`, "1 more on the stack"},
		{`(func i32.const 1 (block drop))`, "expected a value"},
		{`(func (result i32) unreachable i64.const 0)`, "expected i32, found i64"},
		{`(func (result i32) i32.const 1 if (result i32) i32.const 1 end)`, "without else"},
		{`(func (block (result i32) i32.const 1 i32.const 1 br_table 0 1) drop)`, "one target takes 1"},
		{`(func (result f32) (block (result i32) i32.const 1 i32.const 1 br_table 0 1) unreachable)`, "expected f32"},
		{`(func br 1)`, "unknown label 1"},
		{`(func (param i32) (local i64) local.get 2 drop)`, "unknown local 2"},
		{`(func call 1)`, "unknown function 1"},
		{`(func memory.size drop)`, "unknown memory"},
		{`(func ref.func 0 drop)`, "undeclared reference"},
		{`(func ref.null func ref.null func i32.const 0 select drop)`, "must state its type"},
		{`(func i32.const 0 ref.is_null drop)`, "expected a reference"},
		{`(func (result i32) return_call 1) (func)`, "the callee returns []"},
		{`(table 1 externref) (func i32.const 0 call_indirect)`, "expected funcref"},
		{`(table 1 externref) (table 1 funcref) (func unreachable table.copy 0 1)`, "expected externref"},
		{`(global i32 (i32.const 0)) (func i32.const 1 global.set 0)`, "immutable"},
		{`(global i64 (i32.const 0))`, "expected i64"},
		{`(import "a" "b" (global (mut i32))) (global i32 (global.get 0))`, "is mutable"},
		{`(memory 1) (func unreachable i32.load align=8 drop)`, "larger than natural"},
		{`(memory 1) (func unreachable i32.atomic.load align=1 drop)`, "must be natural"},
		{`(func unreachable i64x2.extract_lane 2 drop)`, "invalid lane"},
		{`(memory 2 1)`, "greater than the maximum"},
		{`(memory 65537)`, "at most 65536 pages"},
		{`(func (export "f") (export "f"))`, "duplicate export"},
		{`(func (param i32)) (start 0)`, "start function"},
		{`(func (param ` + strings.Repeat("i32 ", wasm.MaxParams+1) + `))`, "limit of 1000"},
		{`(func (result ` + strings.Repeat("i32 ", 1000) + `)` + strings.Repeat(" call 0", 1100) + `)`, "operand stack exceeds"},
	} {
		wantRefused(t, wabt(t, "wat2wasm", []byte(test[0]), "--no-check"), test[1])
	}
}

func TestRoundTripIsExact(t *testing.T) {
	data := wabt(t, "wat2wasm", []byte(`(module
	  (type $pair (func (param i32) (result i32 i64)))
	  (import "m" "g" (global $base i32)) (import "m" "f" (func $f)) (import "m" "t" (table $t 2 9 funcref))
	  (table $e 1 externref) (table $u 1 funcref) (memory (export "mem") 1 2 shared)
	  (global $v (mut v128) (v128.const i64x2 1 -2)) (global f32 (f32.const -nan:0x1)) (global funcref (ref.func $g))
	  (elem (global.get $base) $f) (elem (table $u) (i32.const 0) func $g) (elem $p func $f) (elem declare func $f)
	  (elem (i32.const 1) funcref (ref.null func)) (elem (table $e) (i32.const 0) externref (ref.null extern))
	  (data (i32.const 8) "active") (data $d "passive") (start $f)
	  (func $g (param i32) (local i64 i64 f64)
	    local.get 0 (loop (type $pair) local.get 2) local.set 1
	    if (result f64) f64.const nan:0x4 else local.get 3 end local.tee 3 drop
	    (block (block local.get 0 br_if 1 local.get 0 br_table 0 1 2))
	    (global.set $v (global.get $v))
	    (table.set $e (i32.const 0) (select (result externref) (ref.null extern) (table.get $e (i32.const 0)) (i32.const 1)))
	    (table.fill $e (table.grow $e (ref.null extern) (ref.is_null (ref.func $f))) (ref.null extern) (i32.const 0))
	    (table.copy $u $t (i32.const 0) (i32.const 0) (i32.const 0))
	    (table.init $u $p (i32.const 0) (i32.const 0) (i32.const 0))
	    (i64.store16 offset=4294967295 align=1 (i32.const -2147483648) (i64.const -9223372036854775808))
	    data.drop $d (call_indirect $u (i32.const 0)) (return_call_indirect $t (i32.const 0))
	    select drop return_call $f))`))
	if got := encode(t, decode(t, data), false); !bytes.Equal(got, data) {
		t.Errorf("got  %x\nwant %x", got, data)
	}
}

func TestIntegersComeOutShortest(t *testing.T) {
	padded := withBody("\x02\x81\x00\x7f\x01\x7f" + "\x41\xff\xff\xff\xff\x7f" + "\x21\x80\x80\x00" + "\x0b")
	if got, want := encode(t, decode(t, padded), false), withBody("\x01\x02\x7f\x41\x7f\x21\x00\x0b"); !bytes.Equal(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}

func TestConstantsOfEveryLength(t *testing.T) {
	var code []wasm.Instr
	for shift := range 64 {
		for _, v := range []int64{math.MaxInt64 >> shift, math.MinInt64 >> shift, 1 << shift} {
			code = append(code, wasm.I64Const(v), wasm.I32Const(int32(v)))
		}
	}
	m := new(wasm.Module)
	id := addFunc(m, "", nil, nil, append(code, wasm.Plain(wasm.OpReturn))...)
	if got := decode(t, encode(t, m, false)).Funcs.At(id).Code; !slices.Equal(got[:len(code)], code) {
		t.Errorf("got  %v\nwant %v", got, code)
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	m, _ := everyFixedOp()
	valid := encode(t, m, true)
	// Every function that reads its second parameter now reads a local that it lacks.
	invalid := bytes.ReplaceAll(valid, []byte("\x20\x00\x20\x01"), []byte("\x20\x00\x20\x09"))
	_, first := wasm.Decode(invalid, wasm.Options{Workers: 1})
	for _, workers := range []int{2, 7, 1000} {
		options := wasm.Options{Workers: workers}
		if got, _ := m.Encode(wasm.EncodeOptions{Workers: workers, Compact: true}); !bytes.Equal(got, valid) {
			t.Errorf("%d workers give other bytes", workers)
		}
		if _, err := wasm.Decode(invalid, options); err == nil || err.Error() != first.Error() {
			t.Errorf("%d workers give %v, and one gives %v", workers, err, first)
		}
	}
}

func TestDeepBodyAllocatesLittle(t *testing.T) {
	const depth = 100000
	m := new(wasm.Module)
	open := slices.Repeat([]wasm.Instr{wasm.BlockInstr(wasm.OpBlock, wasm.BlockType{}), wasm.I32Const(1), wasm.BranchInstr(wasm.OpBrIf, 0)}, depth)
	addFunc(m, "", nil, nil, append(open, slices.Repeat([]wasm.Instr{wasm.Plain(wasm.OpEnd)}, depth)...)...)
	if allocs := testing.AllocsPerRun(1, func() { decode(t, encode(t, m, true)) }); allocs > 500 {
		t.Errorf("%v allocations", allocs)
	}
}

// FuzzDecode holds that Decode never panics, and that what it accepts survives
// encoding, and shrinking too.
func FuzzDecode(f *testing.F) {
	for _, data := range malformed() {
		f.Add(data)
	}
	for seed := range uint64(4) {
		f.Add(encode(f, randomProgram(seed, 4), false))
	}
	f.Add(withBody("\x01\x01\x7b\x02\x7f\x41\x00\x41\x00\x0e\x01\x00\x00\x0b\xfd\x11\x21\x00\x0b"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := wasm.Decode(data, wasm.Options{Workers: 1})
		if err != nil {
			if located, ok := errors.AsType[*wasm.Error](err); !ok || located.Offset < 0 || located.Offset > len(data) {
				t.Fatalf("%v has no offset in the input", err)
			}
			return
		}
		once := encode(t, m, false)
		if twice := encode(t, decode(t, once), false); !bytes.Equal(once, twice) {
			t.Fatalf("encoded as %x, and then as %x", once, twice)
		}
		shrink(m)
		decode(t, encode(t, m, true))
	})
}

func BenchmarkCodec(b *testing.B) {
	m := randomProgram(1, 20000)
	data := encode(b, m, false)
	b.Run("decode", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			decode(b, data)
		}
	})
	b.Run("encode", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			encode(b, m, true)
		}
	})
}
