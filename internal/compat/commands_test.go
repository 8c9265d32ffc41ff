package compat

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/testtool"
)

// uses has a command line for each exit status, and for each spelling that -help does not show.
// The files are in testdata/inputs.
var uses = []string{
	"ir-opt -O2 -j2 --S exit7.ll -o -",
	"ir-opt invalid.ll",
	"ir-opt missing.ll",
	"ir-opt -passes=no-such-pass exit7.ll",
	"ir-opt -no-such-flag",

	"ir-run exit7.ll",
	"ir-run invalid.ll",
	"ir-run -max-steps=1 endless.ll",
	"ir-run undefined.ll",
	"ir-run unsupported.ll",
	"ir-run trap.ll",
	"ir-run -no-such-flag",

	"ir-tv -src-fn=double -tgt-fn=shift pairs.ll",
	"ir-tv -test-only -src-fn=double -tgt-fn=square pairs.ll",
	"ir-tv -test-only -src-fn=double -tgt-fn=shift pairs.ll",
	"ir-tv invalid.ll",
	"ir-tv -no-such-flag",

	"ir-reduce -j2 -test=true exit7.ll",
	"ir-reduce -test=false exit7.ll",
	"ir-reduce -no-such-flag",

	"ir-filecheck -DSTATUS=7 -input-file=exit7.ll checks.txt",
	"ir-filecheck -DSTATUS=8 -input-file=exit7.ll checks.txt",
	"ir-filecheck -input-file=exit7.ll missing.txt",
	"ir-filecheck -no-such-flag",

	"ir-lit -j2 passes.test",
	"ir-lit fails.test",
	"ir-lit missing.test",
	"ir-lit -no-such-flag",
}

func commands() map[string]command.Func {
	all := litcmd.Commands()
	delete(all, "FileCheck")
	all["ir-lit"] = litcmd.Run
	return all
}

func TestFlags(t *testing.T) {
	mains, err := os.ReadDir(checkout + "/cmd")
	must(t, err)
	var facts []string
	for _, main := range mains {
		name := main.Name()
		if !strings.HasPrefix(name, "ir-") {
			continue
		}
		run, help := commands()[name], new(strings.Builder)
		if run == nil || run(t.Context(), command.Call{Args: []string{"-help-hidden"}, Stdout: help}) != 0 {
			t.Fatalf("%s gives no help", name)
		}
		for _, spelling := range spellings(help.String()) {
			facts = append(facts, name+" "+spelling)
		}
	}
	checkRecord(t, "flags.txt", facts)
}

// synopsis matches the names of a flag in a help text, the bracket of an optional value, and the value.
var synopsis = regexp.MustCompile(`(?m)^  (-[\w-]+(?:, -[\w-]+)*)(?:(\[)?[= ]([^\s\]]+))?`)

// spellings returns each way to give each flag: bare, with any value, or with one of its choices.
func spellings(help string) (all []string) {
	for _, match := range synopsis.FindAllStringSubmatch(help, -1) {
		isOptional, value := match[2] != "", match[3]
		for name := range strings.SplitSeq(match[1], ", ") {
			if isOptional || value == "" {
				all = append(all, name)
			}
			if strings.Contains(value, "|") {
				for choice := range strings.SplitSeq(value, "|") {
					all = append(all, name+"="+choice)
				}
			} else if value != "" {
				all = append(all, name+"=VALUE")
			}
		}
	}
	return all
}

func TestStatuses(t *testing.T) {
	testtool.Program(t, "z3")
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/inputs")))
	var facts []string
	for _, line := range uses {
		words, output := strings.Fields(line), new(strings.Builder)
		status := commands()[words[0]](t.Context(), command.Call{Args: words[1:], Dir: dir, Stdout: output, Stderr: output})
		t.Logf("%s\n%s", line, output)
		facts = append(facts, fmt.Sprintf("%s: exit %d", line, status))
	}
	checkRecord(t, "statuses.txt", facts)
}
