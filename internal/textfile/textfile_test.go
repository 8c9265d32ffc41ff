package textfile_test

import (
	"testing"

	"github.com/ir-opt/iropt/internal/textfile"
)

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"":                      "",
		"a":                     "a",
		"ret \xff\r\n":          "ret \xff\r\n",
		"\xef\xbb\xbfret \xff":  "ret \xff",
		"\xff\xfeo\x00\xe9\x00": "oé",
		"\xfe\xff\x00o\x00\xe9": "oé",
	} {
		if got, err := textfile.Decode([]byte(data)); got != want || err != nil {
			t.Errorf("Decode(%q) = %q, %v; want %q", data, got, err, want)
		}
	}
}
