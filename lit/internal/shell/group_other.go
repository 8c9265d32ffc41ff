//go:build !unix

package shell

import "os/exec"

// killAsGroup does nothing without process groups: cancellation ends cmd alone.
func killAsGroup(*exec.Cmd) {}
