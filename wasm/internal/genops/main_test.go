package main

import (
	"bytes"
	"os"
	"testing"
)

func TestGeneratedFileIsCurrent(t *testing.T) {
	table, err := os.ReadFile("../../opcodes.txt")
	if err != nil {
		t.Fatal(err)
	}
	want, err := generate(string(table))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../opcodes_gen.go"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("opcodes_gen.go is stale: run go generate ./wasm (%v)", err)
	}
}
