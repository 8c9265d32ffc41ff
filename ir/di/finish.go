package di

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// Given is the set of fields that the text of a node gives, by their positions in [Kind.Fields].
type Given uint32

// Add puts the field at position in the set.
func (g *Given) Add(position int) { *g |= 1 << position }

// Has reports whether the field at position is in the set.
func (g Given) Has(position int) bool { return g&(1<<position) != 0 }

// A location keeps this many bits of its atom group and rank.
const (
	atomGroupBits = 61
	atomRankBits  = 3
)

// Finish checks the rules that span a node's fields, once a reader has put the given ones over [Kind.Defaults]. It also
// brings the numbers into their normal form, which folds the legacy fields into the others.
func (k Kind) Finish(ints *Ints, given Given, distinct bool) error {
	if missing := kinds[k].required &^ given; missing != 0 {
		return fmt.Errorf("missing required field '%s'", kinds[k].fields[bits.TrailingZeros32(uint32(missing))].Name)
	}
	d := draft{k, ints, given}
	switch k {
	case Location:
		*d.number(FieldAtomGroup) &= 1<<atomGroupBits - 1
		*d.number(FieldAtomRank) &= 1<<atomRankBits - 1
	case DerivedType:
		d.finishDerivedType()
	case File:
		if d.has(FieldChecksumKind) != d.has(FieldChecksum) {
			return errors.New("'checksumkind' and 'checksum' must be provided together")
		}
	case CompileUnit:
		return d.finishCompileUnit(distinct)
	case Subprogram:
		return d.finishSubprogram(distinct)
	case AssignID:
		if !distinct {
			return errors.New("missing 'distinct', required for !DIAssignID()")
		}
	}
	return nil
}

// A draft is a node that is still being read.
type draft struct {
	kind  Kind
	ints  *Ints
	given Given
}

func (d draft) number(f Field) *uint64 { return d.kind.number(d.ints[:], f) }
func (d draft) has(f Field) bool       { return d.given.Has(int(kinds[d.kind].slots[f].position)) }

func (d draft) finishDerivedType() {
	if space := d.number(FieldDWARFAddressSpace); *space == math.MaxUint32 {
		*space = Absent
	}
	// A pointer authentication type keeps its schema where other types keep their alignment.
	if isPtrAuth.holds(d.ints[:]) {
		*d.number(FieldAlign) = 0
		if *d.number(FieldPtrAuthKey) != 0 {
			return
		}
	}
	for f := FieldPtrAuthAuthenticatesNullValues; f <= FieldPtrAuthKey; f++ {
		*d.number(f) = 0
	}
}

func (d draft) finishCompileUnit(distinct bool) error {
	plain, named := d.has(FieldLanguage), d.has(FieldSourceLanguageName)
	switch {
	case !distinct:
		return errors.New("missing 'distinct', required for !DICompileUnit")
	case !plain && !named:
		return errors.New("missing one of 'language' or 'sourceLanguageName', required for !DICompileUnit")
	case plain && named:
		return errors.New("can only specify one of 'language' and 'sourceLanguageName' on !DICompileUnit")
	case plain && d.has(FieldSourceLanguageVersion):
		return errors.New("'sourceLanguageVersion' requires an associated 'sourceLanguageName' on !DICompileUnit")
	}
	return nil
}

func (d draft) finishSubprogram(distinct bool) error {
	flags := d.number(FieldSPFlags)
	if !d.has(FieldSPFlags) {
		*flags = *d.number(FieldVirtuality) | *d.number(FieldIsLocal)*SPFlagLocalToUnit |
			*d.number(FieldIsDefinition)*SPFlagDefinition | *d.number(FieldIsOptimized)*SPFlagOptimized
	}
	if *flags&SPFlagDefinition != 0 && !distinct {
		return errors.New("missing 'distinct', required for !DISubprogram that is a Definition")
	}
	return nil
}
