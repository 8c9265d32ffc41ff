package release

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"
)

var cross = flag.Bool("cross", false, "compile and link the commands for each platform, which takes minutes")

// forPlatforms runs a subtest for each platform, with the environment that builds for it.
func forPlatforms(t *testing.T, test func(t *testing.T, env []string)) {
	for _, platform := range []string{"darwin/arm64", "windows/amd64", "linux/arm64", "wasip1/wasm"} {
		system, arch, _ := strings.Cut(platform, "/")
		t.Run(platform, func(t *testing.T) { test(t, []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0"}) })
	}
}

func TestPlatforms(t *testing.T) {
	switch {
	case *cross:
		forPlatforms(t, build)
	case testing.Short():
		t.Skip("type-checks the whole project")
	default:
		typeCheck(t)
	}
}

func build(t *testing.T, env []string) {
	out := t.TempDir()
	shell{t, checkout, env}.run("go", "build", "-gcflags=all=-N -l -dwarf=false", "-o", out, "./cmd/...")
	if built, _ := filepath.Glob(filepath.Join(out, "ir-opt*")); len(built) != 1 {
		t.Errorf("ir-opt was built as %q", built)
	}
}

// typeCheck finds what stops a build for another platform, at a small part of its cost.
func typeCheck(t *testing.T) {
	standardLibrary := filepath.Join(shell{t: t}.run("go", "env", "GOROOT"), "src")
	// Most files are the same on all platforms.
	var parsed sync.Map
	files := token.NewFileSet()
	parseOnce := func(_ *token.FileSet, name string, source []byte) (*ast.File, error) {
		if file, ok := parsed.Load(name); ok {
			return file.(*ast.File), nil
		}
		file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(name, standardLibrary) {
			dropBodies(file)
		}
		parsed.Store(name, file)
		return file, nil
	}
	forPlatforms(t, func(t *testing.T, env []string) {
		commands, err := packages.Load(&packages.Config{
			Mode: packages.NeedName | packages.NeedModule | packages.NeedImports | packages.NeedDeps | packages.NeedTypes,
			Dir:  checkout, Env: append(os.Environ(), env...), Fset: files, ParseFile: parseOnce,
		}, "./cmd/...")
		if err != nil || len(commands) == 0 {
			t.Fatalf("found no commands: %v", err)
		}
		for p := range packages.Postorder(commands) {
			for _, err := range p.Errors {
				// Without its bodies, the standard library has unused imports.
				if p.Module != nil || err.Kind != packages.TypeError {
					t.Error(err)
				}
			}
		}
	})
}

func dropBodies(file *ast.File) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
}
