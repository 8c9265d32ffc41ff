package di

import (
	"strings"
	"testing"
)

func TestEveryFieldHasItsOwnSlot(t *testing.T) {
	for k := range numKinds {
		ops, ints := k.Shape()
		taken := map[slot]bool{}
		for i, f := range k.Fields() {
			if got := k.Find(f.Name, i+1); got != i {
				t.Errorf("%s.Find(%q) = %d, want %d", k.Name(), f.Name, got, i)
			}
			index, isOp, ok := k.Slot(f.Field)
			if !ok {
				continue
			}
			limit := ints
			if isOp {
				limit = ops
			}
			s := slot{index: uint8(index), isOp: isOp}
			if index != f.Index || index >= limit || taken[s] {
				t.Errorf("%s: %s has the bad slot %d", k.Name(), f.Name, index)
			}
			taken[s] = true
		}
		if len(taken) != ops+ints {
			t.Errorf("%s has %d fields for %d operands and %d numbers", k.Name(), len(taken), ops, ints)
		}
		if got, ok := ParseKind(k.Name()); ok != (k > Tuple) || ok && got != k {
			t.Errorf("ParseKind(%q) = %d, %t", k.Name(), got, ok)
		}
	}
}

func TestNamesGoBothWays(t *testing.T) {
	for e := range numEnums {
		for _, n := range enums[e].names {
			if value, ok := e.Value(n.name); !ok || value != n.value || e.Name(value) != n.name {
				t.Errorf("%s: Value = %d, %t and Name = %q", n.name, value, ok, e.Name(n.value))
			}
		}
	}
	if _, ok := Tags.Value("DW_ATE_signed"); ok {
		t.Error("an encoding was taken for a tag")
	}
}

func TestAppend(t *testing.T) {
	for _, c := range []struct {
		enum  Enum
		value uint64
		want  string
	}{
		{Tags, TagMember, "DW_TAG_member"},
		{Encodings, 200, "200"},
		{SPFlags, 0, "0"},
		{SPFlags, 1027, "DISPFlagVirtual | DISPFlagPureVirtual | 1024"},
		{Flags, FlagProtected | FlagFwdDecl, "DIFlagProtected | DIFlagFwdDecl"},
		{Flags, FlagPublic | FlagAppleBlock | FlagVirtual | FlagFwdDecl | FlagVirtualInheritance,
			"DIFlagPublic | DIFlagVirtualInheritance | DIFlagIndirectVirtualBase | DIFlagAppleBlock"},
	} {
		if got := string(c.enum.Append(nil, c.value)); got != c.want {
			t.Errorf("%v %d is %q, want %q", c.enum, c.value, got, c.want)
		}
	}
}

func TestValidExpression(t *testing.T) {
	for _, c := range []struct {
		elements []uint64
		want     bool
	}{
		{nil, true},
		{[]uint64{OpPlusUconst}, false},
		{[]uint64{OpPlusUconst, 4, OpStackValue, OpFragment, 0, 8}, true},
		{[]uint64{OpStackValue, OpDeref}, false},
		{[]uint64{OpFragment, 0, 8, OpDeref}, false},
		{[]uint64{OpSwap}, false},
		{[]uint64{OpArg, 0, OpEntryValue, 1}, true},
		{[]uint64{OpDeref, OpEntryValue, 1}, false},
		{[]uint64{0x96}, false},
	} {
		if got := IsValidExpression(c.elements); got != c.want {
			t.Errorf("IsValidExpression(%v) = %t", c.elements, got)
		}
	}
}

func TestFinishFoldsLegacyFields(t *testing.T) {
	ints := Subprogram.Defaults()
	position := Subprogram.Find("isLocal", 0)
	ints[Subprogram.Fields()[position].Index] = 1
	var given Given
	given.Add(position)
	if err := Subprogram.Finish(&ints, given, true); err != nil {
		t.Fatal(err)
	}
	if got := *Subprogram.number(ints[:], FieldSPFlags); got != SPFlagLocalToUnit|SPFlagDefinition {
		t.Errorf("spFlags = %s", SPFlags.Append(nil, got))
	}
}

func TestFinishRefuses(t *testing.T) {
	for kind, want := range map[Kind]string{
		Location:   "missing required field 'scope'",
		Subprogram: "missing 'distinct'",
		AssignID:   "missing 'distinct'",
	} {
		ints := kind.Defaults()
		if err := kind.Finish(&ints, 0, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", kind.Name(), err, want)
		}
	}
}
