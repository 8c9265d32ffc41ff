package iropt_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const modulePath = "github.com/ir-opt/iropt"

// layers lists the project from the bottom up. A package may import its own layer and those before
// it. It belongs to the longest entry that is its path, or that ends in a slash and begins it.
var layers = [][]string{
	{"command"},
	{"ir", "ir/"},
	{"ir/target"},
	{"ir/text", "ir/text/", "ir/bitcode", "ir/bitcode/", "ir/fold", "ir/interp", "ir/interp/", "ir/ircmp"},
	{"cfg", "cfg/"},
	{"ssa", "ssa/"},
	{"analysis"},
	{"analysis/"},
	{"frontend"},
	{"pipeline", "pipeline/"},
	{"passes/"},
	{"passes", "passes/internal/gendoc"},
	{"wasm", "wasm/"},
	{"lit", "lit/"},
	{"."},
	{"cmd/"},
	{"passes/internal/passtest", "passes/internal/randtest", "examples/", "tools/"},
}

func layerOf(pkg string) (layer int, ok bool) {
	longest := 0
	for i, entries := range layers {
		for _, entry := range entries {
			if len(entry) > longest && (pkg == entry || strings.HasSuffix(entry, "/") && strings.HasPrefix(pkg, entry)) {
				layer, longest = i, len(entry)
			}
		}
	}
	return layer, longest > 0
}

// isHelper reports whether a package is one of those that any layer may use, and that have none themselves.
func isHelper(pkg string) bool { return strings.HasPrefix(pkg, "internal/") }

func TestImportsPointDown(t *testing.T) {
	imports := projectImports(t)
	for pkg := range imports {
		own, ok := layerOf(pkg)
		if !ok && !isHelper(pkg) {
			t.Errorf("%s is in no layer", pkg)
		}
		// What a helper imports counts for its users.
		var check func(route ...string)
		check = func(route ...string) {
			for _, imported := range imports[route[len(route)-1]] {
				if layer, _ := layerOf(imported); layer > own {
					t.Errorf("%s imports %s, which is above it", strings.Join(route, ", through "), imported)
				} else if isHelper(imported) {
					check(append(route, imported)...)
				}
			}
		}
		if ok {
			check(pkg)
		}
	}
}

func TestExamplesUseOnlyThePublicAPI(t *testing.T) {
	for pkg, imports := range projectImports(t) {
		for _, imported := range imports {
			if strings.HasPrefix(pkg, "examples/") && !strings.HasPrefix(imported, "examples/") && slices.Contains(strings.Split(imported, "/"), "internal") {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
}

// projectImports returns which of the project's packages each one imports, outside its tests.
func projectImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == "testdata" || entry.Name() == ".git") && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		pkg := path.Dir(filepath.ToSlash(name))
		list := imports[pkg]
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if rest, ok := strings.CutPrefix(imported, modulePath); ok && !slices.Contains(list, path.Clean("."+rest)) {
				list = append(list, path.Clean("."+rest))
			}
		}
		imports[pkg] = list
		return nil
	})
	if err != nil || len(imports["."]) == 0 {
		t.Fatalf("found no imports of the root package: %v", err)
	}
	return imports
}
