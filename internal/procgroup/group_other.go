//go:build !unix

package procgroup

import "os/exec"

// KillOnCancel does nothing without process groups: cancellation ends cmd alone.
func KillOnCancel(*exec.Cmd) {}
