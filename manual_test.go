package iropt_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/passes"
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// find returns what the one group of a pattern matches, each time that the pattern does.
func find(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func anchors(page string) []string {
	headings, punctuation := find(`(?m)^#+ (.*)`, page), regexp.MustCompile(`[^\w -]`)
	for i, heading := range headings {
		headings[i] = strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(heading, "")), " ", "-")
	}
	return headings
}

func TestLinksOfTheManualLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	code := regexp.MustCompile("`[^`\n]*`")
	for _, page := range pages {
		if !strings.Contains(readPage(t, "README.md"), "("+filepath.ToSlash(page)+")") {
			t.Errorf("README.md has no link to %s", page)
		}
	}
	for _, page := range append(pages, "README.md") {
		for _, link := range find(`\]\(([\w./#-]+)\)`, code.ReplaceAllString(readPage(t, page), "")) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(readPage(t, target)), anchor) {
				t.Errorf("%s: the link to %s leads nowhere", page, link)
			}
		}
	}
}

func TestManualNamesTheFlagsOfEachCommand(t *testing.T) {
	commands := litcmd.Commands()
	commands["ir-lit"] = litcmd.Run
	for name, pages := range map[string][]string{
		"ir-opt": {"ir-opt", "validation"}, "ir-run": {"interpreter"}, "ir-tv": {"validation"},
		"ir-reduce": {"ir-reduce"}, "ir-lit": {"testing"}, "ir-filecheck": {"filecheck"},
	} {
		var help, manual strings.Builder
		commands[name](t.Context(), command.Call{Args: []string{"-help"}, Stdout: &help})
		for _, page := range pages {
			manual.WriteString(readPage(t, "docs/"+page+".md"))
		}
		flags, named := find(`(?m)^  -+([\w-]+)`, help.String()), find("`-+([\\w-]+)", manual.String())
		if flags == nil {
			t.Errorf("%s -help lists no flags", name)
		}
		for _, flag := range flags {
			if !slices.Contains(named, flag) {
				t.Errorf("%s has -%s, which is not in %q", name, flag, pages)
			}
		}
	}
}

func TestReadmeListsThePassesThatWeLack(t *testing.T) {
	theirs, err := exec.Command(testtool.LLVM(t, "opt"), "-O2", "-print-pipeline-passes", "-disable-output").Output()
	if err != nil {
		t.Fatal(err)
	}
	lacking := map[string]bool{}
	for _, name := range find(`([\w-]+)(?:<[^>]*>)?(?:[,)]|\s*$)`, string(theirs)) {
		lacking[name] = name != "require" && name != "invalidate"
	}
	for _, pass := range passes.All() {
		lacking[pass.Info().Name] = false
	}
	maps.DeleteFunc(lacking, func(_ string, lacks bool) bool { return !lacks })
	_, table, _ := strings.Cut(readPage(t, "README.md"), "| Kind | Passes |")
	table, _, _ = strings.Cut(table, "\n\n")
	if got, want := slices.Sorted(slices.Values(find("`(.*?)`", table))), slices.Sorted(maps.Keys(lacking)); !slices.Equal(got, want) {
		t.Errorf("README.md lists\n%s\nbut we lack\n%s", got, want)
	}
}
