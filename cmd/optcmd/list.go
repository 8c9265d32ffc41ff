package optcmd

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/pipeline"
)

func writeVersion(w io.Writer) error {
	const module = "github.com/ir-opt/iropt"
	version := "(unknown version)"
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(build.Deps, &build.Main) {
			if m.Path == module && m.Version != "" {
				version = m.Version
			}
		}
	}
	_, err := fmt.Fprintf(w, "%s %s, for LLVM 22 IR, built with %s\n", name, version, runtime.Version())
	return err
}

func writePasses(w io.Writer, known []pipeline.Pass) error {
	var text strings.Builder
	for kind, heading := range [...]string{
		pipeline.OnModule: "Module passes", pipeline.OnCallGraph: "CGSCC passes",
		pipeline.OnFunction: "Function passes", pipeline.Composite: "Pipelines",
	} {
		var lines []string
		for _, pass := range known {
			if info := pass.Info(); info.Kind == pipeline.Kind(kind) {
				lines = append(lines, "  "+synopsis(info)+"\n")
			}
		}
		slices.Sort(lines)
		fmt.Fprintf(&text, "%s:\n%s", heading, strings.Join(lines, ""))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func synopsis(pass pipeline.Info) string {
	var params []string
	for _, option := range pass.Options {
		params = append(params, option.Info().Spellings()...)
	}
	if params == nil {
		return pass.Name
	}
	return pass.Name + "<" + strings.Join(params, ";") + ">"
}
