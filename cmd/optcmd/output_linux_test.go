package optcmd_test

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ir-opt/iropt/cmd/optcmd"
	"github.com/ir-opt/iropt/internal/shellword"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

const asCommand = "IROPT_TEST_AS_COMMAND"

// TestMain lets the test binary be ir-opt, for tests that need a process to go wrong.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		optcmd.Main(behead, trip, bloat, fillDisk)
	}
	m.Run()
}

// bloat cheaply makes a module whose text is a gigabyte, so that there is time to stop its writing.
var bloat = pipeline.ModulePass{Name: "bloat", Run: func(_ *pipeline.Context, m *ir.Module) pipeline.Change {
	data := m.ConstString(strings.Repeat("x", 1<<14))
	for i := range 1 << 16 {
		m.AddVariable("v"+strconv.Itoa(i), data)
	}
	return pipeline.ChangedInstructions
}}

// fillDisk makes writing fail after the first bytes of any file, as a full disk does.
var fillDisk = pipeline.ModulePass{Name: "fill-disk", Run: func(c *pipeline.Context, _ *ir.Module) pipeline.Change {
	c.Fail(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: 100}))
	return pipeline.Unchanged
}}

// A process is ir-opt in a directory that holds only an earlier output, out.ll.
type process struct {
	*exec.Cmd
	t        *testing.T
	messages strings.Builder
}

const earlier = "the earlier output\n"

func newProcess(t *testing.T, args ...string) *process {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p := &process{Cmd: exec.CommandContext(t.Context(), self, append([]string{"-S", "-j1", "-o=out.ll"}, args...)...), t: t}
	p.Dir, p.Stdin, p.Stderr = t.TempDir(), strings.NewReader(tangle()), &p.messages
	p.Env = append(os.Environ(), asCommand+"=1", "TMPDIR="+t.TempDir())
	if err := os.WriteFile(filepath.Join(p.Dir, "out.ll"), []byte(earlier), 0o666); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *process) otherFiles() []string {
	files, _ := filepath.Glob(filepath.Join(p.Dir, "[^o]*"))
	return files
}

// wantFailure checks how the process ended, and that the earlier output is whole.
func (p *process) wantFailure(err error, message string) {
	p.t.Helper()
	if err == nil || !strings.Contains(p.messages.String()+err.Error(), message) {
		p.t.Errorf("got %v and %q, want %q", err, &p.messages, message)
	}
	if got, err := os.ReadFile(filepath.Join(p.Dir, "out.ll")); string(got) != earlier {
		p.t.Errorf("the output is now %.40q (%v)", got, err)
	}
}

func (p *process) wantNoOtherFiles() {
	p.t.Helper()
	if files := p.otherFiles(); files != nil {
		p.t.Errorf("left behind: %q", files)
	}
}

func TestFailuresLeaveOnlyTheEarlierOutput(t *testing.T) {
	for flags, message := range map[string]string{
		"-p=fill-disk": "cannot write 'out.ll': file too large",
		"-p=fill-disk -disable-output -report=out.ll": "cannot write 'out.ll': file too large",
		"-p=fill-disk,dot-cfg":                        "cannot write '.f0.dot': file too large",
		"-p=fill-disk,trip -crash-diagnostics-dir=.":  "no reproducer",
		"-o=/dev/full": "no space left on device",
		"-p=trip":      "panicked",
		"-p=behead":    "left invalid IR",
		"-p=unknown":   "unknown",
		"out.ll":       "out.ll:1:1: error:",
		"missing.ll":   "cannot open",
	} {
		t.Run(flags, func(t *testing.T) {
			p := newProcess(t, strings.Fields(flags)...)
			p.wantFailure(p.Run(), message)
			p.wantNoOtherFiles()
		})
	}
}

func TestClosedPipe(t *testing.T) {
	for _, flags := range []string{"-o=-", "-p=mem2reg -print-after-all"} {
		t.Run(flags, func(t *testing.T) {
			p := newProcess(t, strings.Fields(flags)...)
			p.Stdout, p.Stderr = closedPipe(t), closedPipe(t)
			p.wantFailure(p.Run(), "broken pipe")
			p.wantNoOtherFiles()
		})
	}
}

func TestWarningToAClosedPipeLeavesNoTemporaryFile(t *testing.T) {
	p := newProcess(t, "-S=false", "-o=out.wasm")
	p.Stdin, p.Stderr = strings.NewReader("\x00asm\x01\x00\x00\x00"+"\x00\x0c\x0b.debug_info"), closedPipe(t)
	p.wantFailure(p.Run(), "broken pipe")
	p.wantNoOtherFiles()
}

func closedPipe(t *testing.T) *os.File {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	t.Cleanup(func() { writer.Close() })
	return writer
}

func TestSignalDuringWriting(t *testing.T) {
	// A child would inherit an ignored SIGHUP, as under nohup, but not a handled one.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	for sig, message := range map[syscall.Signal]string{
		syscall.SIGINT: "exit status", syscall.SIGTERM: "exit status", syscall.SIGHUP: "exit status", syscall.SIGKILL: "killed",
	} {
		t.Run(sig.String(), func(t *testing.T) {
			p := newProcess(t, "-p=bloat")
			if err := p.Start(); err != nil {
				t.Fatal(err)
			}
			ended := make(chan error, 1)
			go func() { ended <- p.Wait() }()
			for !p.hasBegunWriting() && len(ended) == 0 {
				time.Sleep(time.Millisecond)
			}
			if err := p.Process.Signal(sig); err != nil {
				t.Fatal(err, &p.messages)
			}
			if p.wantFailure(<-ended, message); sig != syscall.SIGKILL {
				p.wantNoOtherFiles()
			}
		})
	}
}

func (p *process) hasBegunWriting() bool {
	for _, file := range p.otherFiles() {
		if info, err := os.Stat(file); err == nil && info.Size() > 0 {
			return true
		}
	}
	return false
}

func TestReproducerIsRunByTheProgramThatHasThePass(t *testing.T) {
	p := newProcess(t, "-p=behead")
	p.wantFailure(p.Run(), "\n  "+shellword.Quote(p.Path)+" -passes=behead ")
}
