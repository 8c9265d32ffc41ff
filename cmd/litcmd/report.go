package litcmd

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/internal/shellword"
	"github.com/ir-opt/iropt/lit"
)

// An output is standard output. Once it fails, as a closed pipe does, the run is not worth going on with.
type output struct {
	to        io.Writer
	onFailure func()
	err       error
}

func (o *output) Write(text []byte) (int, error) {
	n, err := o.to.Write(text)
	if err != nil {
		o.err = files.Error("write", "<stdout>", err)
		o.onFailure()
	}
	return n, err
}

// A reporter prints results as they arrive, above a progress line on a terminal.
type reporter struct {
	*settings
	out             io.Writer
	progress        bool
	start           time.Time
	total, failures int
	results         []lit.Result
}

func newReporter(s *settings, out *output, total int) *reporter {
	file, isFile := out.to.(*os.File)
	r := &reporter{settings: s, out: out, start: time.Now(), total: total}
	r.progress = isFile && !s.quiet && term.IsTerminal(int(file.Fd()))
	r.showProgress()
	return r
}

func (r *reporter) showProgress() {
	if r.progress {
		fmt.Fprintf(r.out, "%d of %d tests, %d failed", len(r.results), r.total, r.failures)
	}
}

func (r *reporter) clearProgress() {
	if r.progress {
		fmt.Fprint(r.out, "\r\x1b[K")
	}
}

func (r *reporter) add(result lit.Result) {
	r.clearProgress()
	failed := result.Status.Failed()
	if result.Updated && !r.quiet {
		fmt.Fprintf(r.out, "updated %s\n", result.Test.Name)
	}
	if failed || r.verbose || r.showAll {
		fmt.Fprintf(r.out, "%s: %s\n", result.Status, result.Test.Name)
		r.printIndented(result.Reason)
	}
	if failed || r.showAll {
		r.printIndented(result.Log)
	}
	if failed {
		r.failures++
		r.printIndented("To repeat: " + r.repeatCommand(result.Test))
		fmt.Fprintln(r.out)
	} else {
		result.Log = "" // only a failure's goes into the JUnit report
	}
	r.results = append(r.results, result)
	r.showProgress()
}

func (r *reporter) printIndented(text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(r.out, "  "+strings.TrimSuffix(line, "\n"))
	}
}

// repeatCommand returns a command line that runs one test as this run did.
func (r *reporter) repeatCommand(test lit.Test) string {
	words := []string{"ir-lit"}
	if r.runner.Timeout != 0 {
		words = append(words, fmt.Sprint("-timeout=", r.runner.Timeout))
	}
	if r.runner.Features != nil {
		words = append(words, shellword.Quote("-features="+strings.Join(r.runner.Features, ",")))
	}
	if strings.HasPrefix(test.Name, "-") {
		words = append(words, "--")
	}
	return strings.Join(append(words, shellword.Quote(test.Name)), " ")
}

func (r *reporter) summarize() {
	r.clearProgress()
	if r.quiet {
		return
	}
	counts := map[lit.Status]int{}
	for _, result := range r.results {
		counts[result.Status]++
		if result.Status.Failed() {
			fmt.Fprintf(r.out, "%s: %s\n", result.Status, result.Test.Name)
		}
	}
	var parts []string
	for _, status := range []lit.Status{lit.Pass, lit.XFail, lit.Unsupported, lit.Fail, lit.XPass, lit.Timeout, lit.Unresolved} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", status))
		}
	}
	fmt.Fprintf(r.out, "%s (%d in all, %.2fs)\n", strings.Join(parts, ", "), r.total, time.Since(r.start).Seconds())
}
