package main

import (
	"strings"
	"testing"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/lit/littest"
)

// The programs in testdata are their own tests.
func TestPrograms(t *testing.T) {
	commands := litcmd.Commands()
	commands["pebble"] = run
	littest.Run(t, "testdata", commands)
}

func TestMistakes(t *testing.T) {
	inMain := func(body string) string { return "fn main() { " + body + " }" }
	for source, want := range map[string]string{
		"":                                      "1:1: error: there is no function main",
		"fn main() {":                           "1:12: error: expected a name before the end of the file",
		"fn main(x: int) {}":                    "main takes and returns nothing",
		"fn len() {}":                           "there is a function len already",
		"struct S { next: S }":                  "there is no type S above this line",
		"struct S { x: int, x: int }":           "there is a field x already",
		"fn f(): [2]int {}":                     "cannot return [2]int",
		"fn f(): int {\n}" + inMain(""):         "2:1: error: f must return int",
		"fn f() { x(); }" + inMain("y();"):      "there is no function x",
		inMain("var x = 1 + 2.0;"):              "1:25: error: expected int, not float",
		inMain("var x = 1; var x = 2;"):         "there is a variable x already",
		inMain("if true { var x = 1; } x = 2;"): "there is no variable x",
		inMain("var x = main();"):               "main returns nothing",
		inMain("main(1);"):                      "main is given 1 arguments, and takes 0",
		inMain("return 1;"):                     "expected no value, not int",
		inMain("return; print();"):              "this is never reached",
		inMain("break;"):                        "break is outside a loop",
		inMain("1 = 2;"):                        "this cannot be assigned to",
		inMain("var x = 1; print(x.y);"):        "int has no field y",
		inMain("var x = 1; print(x[0]);"):       "expected an array, not int",
		inMain("print(1.0 % 2.0);"):             "% takes integers",
		inMain("print(-true);"):                 "expected a number, not bool",
		inMain("var a: [2]int; print(a);"):      "[2]int cannot be printed",
		inMain("var a: [9999][9999]int;"):       "an array can have at most",
		inMain("print(99999999999999999999);"):  "expected an integer of 64 bits",
		inMain(`var s = "text";`):               "a string can only be printed",
		inMain(`print("open);`):                 "literal not terminated",
		inMain(strings.Repeat("(", 100_000)):    "nested more than 1000 deep",
		inMain(strings.Repeat("1 + ", 100_000)): "nested more than 1000 deep",
	} {
		var messages strings.Builder
		status := run(t.Context(), command.Call{Args: []string{"-"}, Stdin: strings.NewReader(source), Stderr: &messages})
		if status != 1 || !strings.Contains(messages.String(), want) {
			t.Errorf("%.50s: got status %d and %q, want %q", source, status, &messages, want)
		}
	}
}
