// Package testtool finds the outside programs that some tests compare against.
// A test whose program is missing is skipped, unless the CI variable is set:
// there it fails, so that a broken installation cannot hide tests.
package testtool

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const llvmVersion = "22"

// LLVM returns the path of one of LLVM 22's tools, such as "opt" or "clang".
// A bare name on the PATH is never taken, since it may be another version.
func LLVM(t testing.TB, name string) string {
	t.Helper()
	path, ok := FindLLVM(name)
	if !ok {
		Missing(t, name+" of LLVM "+llvmVersion)
	}
	return path
}

// FindLLVM is [LLVM] for callers that can do without the tool.
func FindLLVM(name string) (path string, ok bool) {
	for _, candidate := range []string{
		filepath.Join("/usr/lib/llvm-"+llvmVersion, "bin", name),
		name + "-" + llvmVersion,
	} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, true
		}
	}
	return "", false
}

// Program returns the path of a program on the PATH, such as "z3".
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Missing ends a test that cannot run because what is not installed.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed, and CI must run every test", what)
	}
	t.Skipf("%s is not installed", what)
}
