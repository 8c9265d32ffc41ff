package linediff

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{"", "", ""},
		{"a", "", "-a"},
		{"abc", "abc", " a b c"},
		{"abcde", "xbcye", "-a+x b c-d+y e"},
		{"axbxc", "dxbxe", "-a+d x b x-c+e"},
		{"abc", "cab", "+c a b-c"},
	} {
		got := ""
		for _, line := range Compare(letterLines(test.before), letterLines(test.after)) {
			got += string(line.Mark) + line.Text
		}
		if got != test.want {
			t.Errorf("%s and %s: got %q, want %q", test.before, test.after, got, test.want)
		}
	}
}

func letterLines(letters string) string { return strings.Join(strings.Split(letters, ""), "\n") }

func TestBothTextsCanBeRecovered(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	word := func() (w string) {
		for range dice.IntN(20) {
			w += string(rune('a' + dice.IntN(12)))
		}
		return w
	}
	for range 2000 {
		before, after := word(), word()
		without := map[byte]string{}
		for _, line := range Compare(letterLines(before), letterLines(after)) {
			for _, mark := range []byte("+-") {
				if line.Mark != mark {
					without[mark] += line.Text
				}
			}
		}
		if without['+'] != before || without['-'] != after {
			t.Fatalf("%s and %s became %q", before, after, without)
		}
	}
}
