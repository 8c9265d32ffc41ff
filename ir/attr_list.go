package ir

import (
	"iter"
	"slices"

	"github.com/ir-opt/iropt/internal/intern"
)

// An AttrPlace is what an attribute of a function or call describes.
type AttrPlace int

// The places other than parameters.
const (
	OnFunc AttrPlace = iota
	OnResult
	onFirstParam
)

// OnParam returns the place of parameter i.
func OnParam(i int) AttrPlace { return onFirstParam + AttrPlace(i) }

// Param returns which parameter p is, or a negative number.
func (p AttrPlace) Param() int { return int(p - onFirstParam) }

// An AttrList is the interned, immutable attributes of a function or call, by place. nil is empty.
type AttrList struct {
	sets []*AttrSet // by place; the last is not empty
}

// AttrList returns the list of these sets.
func (m *Module) AttrList(onFunc, onResult *AttrSet, onParams ...*AttrSet) *AttrList {
	return m.attrList(append(append(make([]*AttrSet, 0, 16), onFunc, onResult), onParams...))
}

func (m *Module) attrList(sets []*AttrSet) *AttrList {
	for len(sets) > 0 && sets[len(sets)-1] == nil {
		sets = sets[:len(sets)-1]
	}
	if len(sets) == 0 {
		return nil
	}
	return m.attrLists.Intern(intern.MixPointers(0, sets),
		func(l *AttrList) bool { return slices.Equal(l.sets, sets) },
		func() *AttrList {
			l := &AttrList{sets: make([]*AttrSet, len(sets))}
			copy(l.sets, sets)
			return l
		})
}

func (l *AttrList) byPlace() []*AttrSet {
	if l == nil {
		return nil
	}
	return l.sets
}

// At returns the attributes of one place.
func (l *AttrList) At(place AttrPlace) *AttrSet {
	if l == nil || int(place) >= len(l.sets) {
		return nil
	}
	return l.sets[place]
}

// Func returns the attributes of the function or call as a whole.
func (l *AttrList) Func() *AttrSet { return l.At(OnFunc) }

// Result returns the attributes of the result.
func (l *AttrList) Result() *AttrSet { return l.At(OnResult) }

// Param returns the attributes of parameter i.
func (l *AttrList) Param(i int) *AttrSet { return l.At(OnParam(i)) }

// NumParams returns one more than the index of the last parameter that has attributes.
func (l *AttrList) NumParams() int { return max(len(l.byPlace())-int(onFirstParam), 0) }

// All yields the places that have attributes.
func (l *AttrList) All() iter.Seq2[AttrPlace, *AttrSet] {
	return func(yield func(AttrPlace, *AttrSet) bool) {
		for place, set := range l.byPlace() {
			if set != nil && !yield(AttrPlace(place), set) {
				return
			}
		}
	}
}

// FindParam returns the first parameter that has an attribute of that kind, or -1.
func (l *AttrList) FindParam(kind AttrKind) int {
	for i := range l.NumParams() {
		if l.Param(i).Has(kind) {
			return i
		}
	}
	return -1
}

// WithSet returns l with the attributes of one place replaced.
func (l *AttrList) WithSet(m *Module, place AttrPlace, set *AttrSet) *AttrList {
	if l.At(place) == set {
		return l
	}
	sets := append(make([]*AttrSet, 0, 16), l.byPlace()...)
	for len(sets) <= int(place) {
		sets = append(sets, nil)
	}
	sets[place] = set
	return m.attrList(sets)
}

// With returns l with attrs added in one place.
func (l *AttrList) With(m *Module, place AttrPlace, attrs ...Attr) *AttrList {
	return l.WithSet(m, place, l.At(place).With(m, attrs...))
}

// Without returns l without the attributes of those kinds in one place.
func (l *AttrList) Without(m *Module, place AttrPlace, kinds ...AttrKind) *AttrList {
	return l.WithSet(m, place, l.At(place).Without(m, kinds...))
}

// Intersect is [AttrSet.Intersect] in every place.
func (l *AttrList) Intersect(m *Module, k *AttrList) (both *AttrList, ok bool) {
	if l == k {
		return l, true
	}
	sets := make([]*AttrSet, max(len(l.byPlace()), len(k.byPlace())))
	for place := range AttrPlace(len(sets)) {
		if sets[place], ok = l.At(place).Intersect(m, k.At(place)); !ok {
			return nil, false
		}
	}
	return m.attrList(sets), true
}
