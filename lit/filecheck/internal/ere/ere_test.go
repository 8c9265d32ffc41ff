package ere

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func expr(t *testing.T, source string) Piece {
	e, err := Compile(source, false)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return Piece{Expr: e}
}

func randomExpr(r *rand.Rand, depth int) string {
	if depth == 0 {
		atoms := []string{"a", "b", ".", "[^a]", "[[:space:]]", "^", "$"}
		return atoms[r.IntN(len(atoms))]
	}
	a, b := randomExpr(r, r.IntN(depth)), randomExpr(r, depth-1)
	forms := []string{a + b, "(" + a + "|" + b + ")", "(" + b + ")*", "(" + b + ")+", "(" + b + ")?", "(" + b + "){2,3}"}
	return forms[r.IntN(len(forms))]
}

// Package regexp agrees with POSIX on the whole match, if not on its parts.
func TestAgreesWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var m Matcher
	for range 5000 {
		first, literal, second := randomExpr(r, 3), "ab"[:r.IntN(3)], randomExpr(r, 2)
		letters := make([]byte, r.IntN(16))
		for i := range letters {
			letters[i] = "aabb\n"[r.IntN(5)]
		}
		text := string(letters)
		want := regexp.MustCompilePOSIX(first + literal + second).FindStringIndex(text)
		got, err := m.Find([]Piece{expr(t, first), {Literal: literal}, expr(t, second)}, text, text)
		if got != nil {
			got = []int{got[0], got[3]}
		}
		if !slices.Equal(got, want) || err != nil {
			t.Fatalf("%s %s %s in %q: got %v, %v; want %v", first, literal, second, text, got, err, want)
		}
	}
}

func TestBounds(t *testing.T) {
	for _, c := range []struct {
		pieces []Piece
		text   string
		want   []int
	}{
		{[]Piece{expr(t, "a|ab"), expr(t, "b*")}, "xabb", []int{1, 3, 4}},
		{[]Piece{expr(t, "a*"), expr(t, "(ab)?")}, "aab", []int{0, 1, 3}},
		{[]Piece{expr(t, "[ab]+"), expr(t, "=+"), {Back: 2}}, "ab==b", []int{1, 2, 4, 5}},
		// An ordinary backtracker takes exponential time on this one.
		{[]Piece{expr(t, "(a*)*"), expr(t, "(a|aa)+"), expr(t, "b")}, strings.Repeat("a", 100_000), nil},
	} {
		if got, err := new(Matcher).Find(c.pieces, c.text, c.text); !slices.Equal(got, c.want) || err != nil {
			t.Errorf("in %.20q: got %v, %v; want %v", c.text, got, err, c.want)
		}
	}
}

func TestBudget(t *testing.T) {
	pieces := append(slices.Repeat([]Piece{expr(t, ".*")}, 8), expr(t, "b"), Piece{Back: 9})
	text := strings.Repeat("a", 200)
	if _, err := new(Matcher).Find(pieces, text, text); !errors.Is(err, ErrTooComplex) {
		t.Errorf("error = %v", err)
	}
}

func TestMalformed(t *testing.T) {
	for _, source := range []string{"", "a|", "(a", "a)", "*", "^*", "a+?", "a{2", "a{3,2}", "a{256}", `a\`, `(a)\1`, "[a", "[]", "[b-a]", "[a-c-e]", "[[:word:]]", "[[.ab.]]"} {
		if _, err := Compile(source, false); err == nil {
			t.Errorf("%q compiles", source)
		}
	}
}
