// Package textfile turns the bytes of a text file into UTF-8.
package textfile

import (
	"os"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode drops a byte-order mark and converts the UTF-16 that one announces.
// Without a mark the bytes pass unchanged, valid UTF-8 or not, and are not
// copied: data must not change while the result is in use.
func Decode(data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), unsafe.String(unsafe.SliceData(data), len(data)))
	return text, err
}

// Read returns the decoded contents of a file.
func Read(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return Decode(data)
}
