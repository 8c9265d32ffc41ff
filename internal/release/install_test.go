package release

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/ir-opt/iropt/internal/testtool"
)

const (
	checkout = "../.."
	owner    = "github.com/ir-opt"
)

var release = module.Version{Path: owner + "/iropt", Version: "v0.1.0"}

// TestInstall gets the project as a user does, by each route, and never from the network.
//
// The go command shares no compiled package between a checkout and a download. So the download is
// compiled without optimization, and both routes put the same version in the same place, where the
// second finds everything compiled.
func TestInstall(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the whole project")
	}
	here := shell{t: t, dir: checkout}
	here.run("go", "mod", "download")
	dependencies := fileURL(filepath.Join(here.run("go", "env", "GOMODCACHE"), "cache", "download"))
	modules := t.TempDir()
	env := []string{
		"GOMODCACHE=" + modules, "GOFLAGS=-modcacherw " + here.run("go", "env", "GOFLAGS"),
		"GOSUMDB=off", "GOTOOLCHAIN=local", "GOWORK=off", "GIT_ALLOW_PROTOCOL=file",
	}
	proxy, archive := makeProxy(t)

	t.Run("module zip", func(t *testing.T) {
		useRelease(t, append(env, "GOPROXY="+fileURL(proxy)+","+dependencies, "GONOPROXY=none"))
	})
	for _, dir := range []string{owner, "cache/download/" + owner} {
		must(t, os.RemoveAll(filepath.Join(modules, dir)))
	}
	t.Run("git", func(t *testing.T) {
		useRelease(t, append(env, "GOPROXY="+dependencies, "GONOPROXY="+owner, "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url."+fileURL(makeRepository(t, archive))+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+release.Path))
	})
}

// useRelease installs ir-opt and builds a program on the library, and has each optimize a module.
func useRelease(t *testing.T, env []string) {
	unoptimized := "-gcflags=" + release.Path + "/...=-N -l -dwarf=false"
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	user := shell{t, dir, append(env, "GOBIN="+dir)}

	user.run("go", "install", unoptimized, release.Path+"/cmd/ir-opt@"+release.Version)
	irOpt := filepath.Join(dir, "ir-opt")
	if version := user.run(irOpt, "-version"); !strings.Contains(version, release.Version) {
		t.Errorf("the installed ir-opt is %q", version)
	}
	optimized := user.run(irOpt, "-O2", "-S", "answer.ll")
	if !strings.Contains(optimized, "ret i32 42") || strings.Contains(optimized, "@twice") {
		t.Errorf("ir-opt -O2 gives:\n%s", optimized)
	}

	user.run("go", "mod", "init", "example.com/embedder")
	user.run("go", "get", release.String())
	if got := user.run("go", "run", unoptimized, ".", "answer.ll"); got != optimized {
		t.Errorf("the library gives:\n%s\nand ir-opt:\n%s", got, optimized)
	}
}

// makeProxy returns a directory that serves the checkout as a module proxy would, and the zip in it.
// Making the zip fails if a file's name or size is not allowed in a module.
func makeProxy(t *testing.T) (proxy, archive string) {
	var zipped bytes.Buffer
	must(t, zip.CreateFromDir(&zipped, release, checkout))
	goMod, err := os.ReadFile(filepath.Join(checkout, "go.mod"))
	must(t, err)
	proxy = t.TempDir()
	versions := filepath.Join(proxy, release.Path, "@v")
	must(t, os.MkdirAll(versions, 0o777))
	for name, data := range map[string][]byte{
		"list":                    []byte(release.Version + "\n"),
		release.Version + ".info": []byte(`{"Version": "` + release.Version + `"}`),
		release.Version + ".mod":  goMod,
		release.Version + ".zip":  zipped.Bytes(),
	} {
		must(t, os.WriteFile(filepath.Join(versions, name), data, 0o666))
	}
	return proxy, filepath.Join(versions, release.Version+".zip")
}

// makeRepository returns a git repository with the files of a module zip, tagged as the release.
func makeRepository(t *testing.T, archive string) string {
	git := testtool.Program(t, "git")
	repository := shell{t, t.TempDir(), []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}}
	must(t, zip.Unzip(repository.dir, release, archive))
	repository.run(git, "init")
	repository.run(git, "add", ".")
	repository.run(git, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false", "commit", "-m", "Release")
	repository.run(git, "tag", release.Version)
	return repository.dir
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// A shell runs programs in a directory, with additions to the environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

// run returns the output of a program, which must succeed.
func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	var messages strings.Builder
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = s.dir, &messages
	cmd.Env = slices.Concat(cmd.Environ(), s.env)
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", cmd, err, &messages)
	}
	s.t.Logf("%.1f CPU-seconds: %s", (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), cmd)
	return strings.TrimSpace(string(out))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
