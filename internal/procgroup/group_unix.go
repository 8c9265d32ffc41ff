//go:build unix

package procgroup

import (
	"os/exec"
	"syscall"
)

// KillOnCancel makes cancellation end the children of cmd as well.
func KillOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
