// Package textfile turns the bytes of a text file into UTF-8.
package textfile

import (
	"os"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode drops a byte-order mark and converts the UTF-16 that one announces.
// Without a mark the bytes pass unchanged, valid UTF-8 or not. The result is a
// copy, which the caller may change.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// String is [Decode] without the copy: the result may be data itself, which must then never change.
func String(data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), unsafe.String(unsafe.SliceData(data), len(data)))
	return text, err
}

// Read returns the decoded contents of a file.
func Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}
