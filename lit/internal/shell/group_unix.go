//go:build unix

package shell

import (
	"os/exec"
	"syscall"
)

// killAsGroup makes cancellation end the children of cmd as well.
func killAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
