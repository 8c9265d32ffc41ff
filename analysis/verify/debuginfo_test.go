package verify_test

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/internal/testtool"
)

// Each case replaces the first occurrence of old in testdata/debuginfo.ll.
var brokenDebugInfo = []struct{ old, new, want string }{
	{"!others", "!llvm.dbg.others", "the only named metadata"},
	{"i32 0, !dbg !20", "i32 0, !dbg !21", "must be a global variable expression"},
	{"declare !dbg !31", "declare !dbg !37", "cannot be distinct"},
	{"@callee() !dbg !37", "@callee() !dbg !30", "more than one function"},
	{"@callee() !dbg !37", "@callee() !dbg !31", "must be a distinct subprogram"},
	{"@callee(), !dbg !43", "@callee()", "needs a !dbg location"},
	{"scope: !37, inlinedAt: !42", "scope: !37", "not in its function's subprogram"},
	{"!{!46, !42}", "!{!46, !DILocation(scope: !37)}", "not in its function's subprogram"},
	{"inlinedAt: !42", "inlinedAt: !42, atomGroup: 1", "keyInstructions"},
	{"ret void, !llvm.loop", "ret void, !DIAssignID !44, !llvm.loop", "only an alloca"},
	{"#dbg_declare(ptr %p", "#dbg_declare(float 0.0", "must be a pointer or an integer"},
	{"#dbg_value(i32 %x", "#dbg_value(!2", "must start with a value"},
	{"#dbg_label(!41", "#dbg_label(!40", "must name a label"},
	{"!45, !DIExpression()", "!45, !DIExpression(DW_OP_swap)", "well-formed DIExpression"},
	{"!45, !DIExpression()", "!45, !DIExpression(DW_OP_LLVM_entry_value, 1)", "swiftasync"},
	{"fragment, 0, 8", "fragment, 30, 8", "outside its variable"},
	{"fragment, 0, 8", "fragment, 0, 32", "covers all"},
	{"arg: 2", "arg: 1", "the same argument"},
	{"arg: 2, scope: !30", "scope: !37", "the same subprogram"},
	{"enums: !{!13}", "enums: !{!11}", "must be enumeration types"},
	{"imports: !{!25}", "imports: !{null}", "the 'imports' of a DICompileUnit cannot list null"},
	{"eeff", "ee", "wrong length"},
	{"eeff", "eegg", "hexadecimal"},
	{"count: 4", "count: 4, upperBound: 3", "both a count and an upper bound"},
	{", stride: 4", "", "the 'stride' of a DIGenericSubrange cannot be null"},
	{"kind: Binary", "kind: Rational", "cannot have a factor"},
	{"DW_TAG_member", "DW_TAG_label", "cannot have this tag"},
	{"DW_TAG_member", "DW_TAG_member, dwarfAddressSpace: 0", "DWARF address space"},
	{"set_type, baseType: !13", "set_type, baseType: !11", "a set must be of"},
	{"elements: !{!5}", "elements: !{!5, !5}", "one subrange"},
	{"DW_TAG_class_type", "DW_TAG_class_type, rank: 1", "only an array type can have 'rank'"},
	{"scope: !0, type: !3", "scope: !0", "needs a type"},
	{"declaration: !31, ", "", "needs a declaration"},
	{`"callee", unit: !0`, `"callee"`, "have a compile unit"},
	{"retainedNodes: !{!40}", "retainedNodes: !{!25}", "only what is inside it"},
	{"DILexicalBlock(scope: !30)", "DILexicalBlock(scope: !31)", "inside a subprogram's declaration"},
}

func readSoundDebugInfo(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/debuginfo.ll")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func verifyDebugInfo(t *testing.T, source string) error {
	t.Helper()
	m := irtest.Read(t, source)
	return verify.Module(m, verify.Options{Workers: 2})
}

func TestDebugInfoRules(t *testing.T) {
	sound := readSoundDebugInfo(t)
	if err := verifyDebugInfo(t, sound); err != nil {
		t.Fatal(err)
	}
	for _, c := range brokenDebugInfo {
		var fault *verify.DebugInfoError
		err := verifyDebugInfo(t, strings.Replace(sound, c.old, c.new, 1))
		if !errors.As(err, &fault) || !strings.Contains(fault.Fault.Message, c.want) {
			t.Errorf("%q for %q: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func TestDebugInfoRulesAreLLVMs(t *testing.T) {
	complains := func(source string) bool {
		opt := exec.Command(testtool.LLVM(t, "opt"), "-disable-output")
		opt.Stdin = strings.NewReader(source)
		said, err := opt.CombinedOutput()
		return err != nil || len(said) > 0
	}
	sound := readSoundDebugInfo(t)
	if complains(sound) {
		t.Fatal("LLVM refuses the sound module")
	}
	for _, c := range brokenDebugInfo {
		if !complains(strings.Replace(sound, c.old, c.new, 1)) {
			t.Errorf("LLVM takes %q for %q", c.new, c.old)
		}
	}
}

// Whatever follows scopes outward relies on this.
func TestCyclicScopesAreRefused(t *testing.T) {
	sound := readSoundDebugInfo(t)
	for old, cyclic := range map[string]string{
		"DILexicalBlock(scope: !30)": "DILexicalBlock(scope: !36)",
		"inlinedAt: !42":             "inlinedAt: !43",
		"!others = !{":               "!90 = !DILocation(scope: !30, inlinedAt: !DILocation(scope: !30, inlinedAt: !90))\n!others = !{!90, ",
	} {
		var fault *verify.DebugInfoError
		if err := verifyDebugInfo(t, strings.Replace(sound, old, cyclic, 1)); !errors.As(err, &fault) {
			t.Errorf("%s: got %v", cyclic, err)
		}
	}
}
