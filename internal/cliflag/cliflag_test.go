package cliflag_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/cliflag"
)

type options struct {
	Text                    bool
	Workers                 int
	Limit                   string
	Passes, Changed         string
	Defines, Funcs, Unnamed []string
	Timeout                 time.Duration
}

func declare(o *options) *cliflag.Set {
	s := cliflag.NewSet("tool", "[flags] [input]", "Does things.")
	s.Bool(&o.Text, "S", "write text")
	s.Count(&o.Workers, "j", "N", "workers").Prefix()
	s.String(&o.Limit, "limit", "N", "secret").Hidden()
	s.String(&o.Passes, "passes", "PIPELINE", "passes").Alias("p")
	s.Choice(&o.Changed, "changed", []string{"full", "quiet"}, "changes").Optional("full")
	s.Strings(&o.Defines, "D", "VAR=VALUE", "define").Prefix()
	s.List(&o.Funcs, "funcs", "NAMES", "functions")
	s.Duration(&o.Timeout, "timeout", "TIME", "time limit")
	return s
}

func TestParse(t *testing.T) {
	for line, want := range map[string]options{
		"a -S --passes=x -p y b":         {Text: true, Passes: "y", Unnamed: []string{"a", "b"}},
		"-S -S=false - -- -S":            {Unnamed: []string{"-", "-S"}},
		"-j4 -limit -1":                  {Workers: 4, Limit: "-1"},
		"-j 4 -j=5":                      {Workers: 5},
		"-DX=1,2 -D Y=2":                 {Defines: []string{"X=1,2", "Y=2"}},
		"-funcs=f,g -funcs h":            {Funcs: []string{"f", "g", "h"}},
		"-changed quiet":                 {Changed: "full", Unnamed: []string{"quiet"}},
		"-changed=quiet -passes=a<b=c>":  {Changed: "quiet", Passes: "a<b=c>"},
		"-timeout=2m -timeout 1.5 -p -S": {Timeout: 1500 * time.Millisecond, Passes: "-S"},
	} {
		var got options
		inputs, err := declare(&got).Parse(strings.Fields(line))
		got.Unnamed = inputs
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: error %v, (-want +got):\n%s", line, err, diff)
		}
	}
}

func TestReport(t *testing.T) {
	for _, c := range []struct {
		arg, want string
		status    int
	}{
		{"-pases=x", "unknown flag '-pases'; did you mean '-passes'?", 2},
		{"-passes", "flag -passes needs a value", 2},
		{"-junk", "unknown flag '-junk'", 2},
		{"-j-1", "invalid value '-1' for flag -j", 2},
		{"-S=maybe", "want true or false", 2},
		{"-changed=loud", "want one of full, quiet", 2},
		{"--help", "workers\n  -passes, -p PIPELINE        passes\n  -changed[=full|quiet]", 0},
		{"-help-hidden", "secret", 0},
	} {
		var out strings.Builder
		s := declare(new(options))
		_, err := s.Parse([]string{c.arg})
		status := s.Report(command.Call{Stdout: &out, Stderr: &out}, err, 2)
		if status != c.status || !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: status %d, output:\n%s\nwant %d and %q", c.arg, status, &out, c.status, c.want)
		}
	}
}
