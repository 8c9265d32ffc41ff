package dot_test

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/cmd/optcmd"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/passes/internal/passtest"
)

func TestLit(t *testing.T) { passtest.Run(t) }

func TestGraphvizShowsOddNamesAsText(t *testing.T) {
	graphviz := testtool.Program(t, "dot")
	const odd = `"../a\22];\\N<b>&amp;{|}\0A\FF"`
	long := strings.Repeat("long", 5000)
	source := "define void @" + odd + "() {\n" + odd + ":\n  call void @0()\n  ret void\n}\n" +
		"define void @0() {\n" + strings.Repeat("  call void @"+long[:200]+"()\n", 6000) + "  ret void\n}\n" +
		"define void @" + long[:200] + "() {\n  ret void\n}\ndefine void @" + long + "() {\n  ret void\n}\n"
	outer := t.TempDir()
	dir := filepath.Join(outer, "inner")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	var messages strings.Builder
	call := command.Call{Args: []string{"-p=dot-cfg,dot-dom-only,dot-callgraph", "-disable-output"}, Dir: dir, Stdin: strings.NewReader(source), Stderr: &messages}
	if optcmd.Run(t.Context(), call) != 0 {
		t.Fatal(&messages)
	}
	beside, _ := os.ReadDir(outer)
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(beside) != 1 || len(files) != 9 {
		t.Fatalf("wrote %q, and %v beside them", files, beside)
	}
	var shown []string
	for _, file := range files {
		cmd := exec.Command(graphviz, "-Tsvg", file)
		cmd.Stderr = &messages
		svg, err := cmd.Output()
		var picture struct {
			Labels []string `xml:"g>g>text"`
		}
		if err != nil || xml.Unmarshal(svg, &picture) != nil {
			t.Fatalf("%s: %v\n%s", file, err, &messages)
		}
		shown = append(shown, picture.Labels...)
	}
	for _, want := range []string{"@" + odd, "%" + odd, "#1"} {
		if !slices.Contains(shown, want) {
			t.Errorf("no label is %s", want)
		}
	}
}
