package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

var (
	limit = &pipeline.Option[int]{Param: "limit", Flag: "tuned-limit", Default: 10}
	eager = &pipeline.Option[bool]{Param: "eager", Default: true}
	level = &pipeline.Option[string]{Choices: []string{"O1", "O2"}, Default: "O1"}
	keep  = &pipeline.Option[[]string]{Param: "keep", Flag: "tuned-keep"}

	tuned = pipeline.FunctionPass{
		Name:    "tuned",
		Options: []pipeline.Setting{limit, eager, level, keep},
		Run: func(c *pipeline.Context, _ *ir.Function) pipeline.Change {
			n, given := limit.Lookup(c)
			c.Printf("%d %t %t %s %q", n, given, eager.Get(c), level.Get(c), keep.Get(c))
			return pipeline.Unchanged
		},
	}

	vocabulary = []pipeline.Pass{
		tracer("f"), tracer("g"), tracer("print<f>"), tracer("both"), tuned,
		pipeline.ModulePass{Name: "m"}, pipeline.ModulePass{Name: "both"}, pipeline.CallGraphPass{Name: "up"},
		pipeline.ModulePass{Name: "needy", Needs: []pipeline.FunctionPass{tracer("g")}},
		pipeline.Sequence{Name: "default<O1>", Passes: "m, # first\n cgscc(up, cleanup)"},
		pipeline.Sequence{Name: "cleanup", Passes: "f,g"},
		pipeline.Sequence{Name: "endless", Passes: "endless"},
	}
)

func TestParse(t *testing.T) {
	for source, want := range map[string]string{
		"":                                   "",
		"f,g":                                "function(f,g)",
		"function(f),function<eager-inv>(g)": "function(f,g)",
		"module(f,m,loop-mssa(g))":           "function(f),m,function(g)",
		" f , print<f> ":                     "function(f,print<f>)",
		"tuned<limit=3;keep=a,b>":            "function(tuned<limit=3;keep=a,b>)",
		"up,f,m,g":                           "cgscc(up,function(f)),m,function(g)",
		"m,up,f":                             "m,cgscc(up),function(f)",
		"cgscc(up),f":                        "cgscc(up),function(f)",
		"f,for-speed(g,f),g":                 "function(f,for-speed(g,f),g)",
		"cgscc(f,devirt<4>(up,g),up)":        "cgscc(function(f),devirt<4>(up,function(g)),up)",
		"devirt<2>(up)":                      "cgscc(devirt<2>(up))",
		"both,f,both":                        "both,function(f,both)",
		"needy":                              "function(g),needy",
		"default<O1>,f":                      "m,cgscc(up,function(f,g)),function(f)",
		"require<aa>,invalidate<all>,f":      "function(f)",
		"require<f>":                         "",
	} {
		got := parse(t, source, vocabulary...).String()
		if got != want {
			t.Errorf("%q is %q, want %q", source, got, want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for source, want := range map[string]string{
		"tuend":                           "unknown pass name 'tuend'; did you mean 'tuned'?",
		"default<O9>":                     "did you mean 'default<O1>'?",
		"f,":                              "expected the name of a pass at the end",
		"f,,g":                            "expected the name of a pass before ',g'",
		"f g":                             "expected ',' before 'g'",
		"function(f":                      "expected ')'",
		"f)":                              "expected ',' before ')'",
		"tuned<eager":                     "is never closed",
		"tuned<":                          "is never closed",
		"f(g)":                            "'f' cannot have passes in parentheses",
		"fucntion(g)":                     "did you mean 'function'?",
		"function(m)":                     "the module pass 'm' cannot be inside a function",
		"loop(cgscc(up))":                 "cgscc(…) cannot be inside a function",
		"cgscc(module(m))":                "module(…) cannot be inside a call-graph",
		"devirt(up)":                      "needs a number",
		"require<domtre>":                 "unknown analysis 'domtre' in require<…>; did you mean 'domtree'?",
		"require<all>":                    "unknown analysis 'all'",
		"invalidate":                      "needs an analysis",
		"f<x>":                            "the pass 'f' has no parameter 'x'",
		"tuned<eagre>":                    "did you mean 'eager'?",
		"tuned<limit>":                    "needs a value, as in limit=N",
		"tuned<limit=x>":                  "'x' is not an integer",
		"endless":                         "deeper than the limit",
		strings.Repeat("function(", 1000): "deeper than the limit",
	} {
		_, err := pipeline.Parse(source, vocabulary)
		wantContains(t, fmt.Sprint(err), want)
	}
}

func TestLaterPassOfOneNameCounts(t *testing.T) {
	replacement := tracer("new")
	replacement.Name = "f"
	wantEqual(t, run(t, functions(1), parse(t, "f", tracer("f"), replacement), pipeline.Options{}).Log, "new(f0) ")
}

func TestOptions(t *testing.T) {
	flags := map[string]string{"tuned-limit": "20", "tuned-keep": "a,b"}
	for _, test := range []struct {
		pass  string
		flags map[string]string
		want  outcome
	}{
		{"tuned", nil, outcome{Log: `10 false true O1 []`}},
		{"tuned", flags, outcome{Log: `20 true true O1 ["a" "b"]`}},
		{"tuned<limit=-3;no-eager;O2;keep=x;keep=y>", flags, outcome{Log: `-3 true false O2 ["x" "y"]`}},
		{"tuned", map[string]string{"tuned-limit": "many"}, outcome{Error: "invalid value for flag -tuned-limit: 'many' is not an integer"}},
		{"tuned", map[string]string{"tuned-limt": "1"}, outcome{Error: "no pass has the flag 'tuned-limt'; did you mean 'tuned-limit'?"}},
	} {
		got := run(t, functions(1), parse(t, test.pass, tuned), pipeline.Options{Flags: test.flags})
		wantEqual(t, got.Log+got.Error, test.want.Log+test.want.Error)
	}
}
