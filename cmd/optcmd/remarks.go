package optcmd

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/ir/di"
	"github.com/ir-opt/iropt/pipeline"
)

func (in *invocation) remark(r pipeline.Remark) {
	if filter := in.remarks[r.Kind]; filter != nil && filter.MatchString(r.Pass) {
		fmt.Fprintf(in.messages(), "remark: %s: %s\n", r.Place(), r.Message)
	}
	if in.remarksFile != "" && (in.remarksFilter == nil || in.remarksFilter.MatchString(r.Pass)) {
		writeRemark(&in.reports.remarks, r)
	}
}

// writeRemark writes a document of LLVM's remark format. That needs a name, for which the kind stands.
func writeRemark(w io.Writer, r pipeline.Remark) {
	kind := [...]string{pipeline.Passed: "Passed", pipeline.Missed: "Missed", pipeline.Analyzed: "Analysis"}[r.Kind]
	fmt.Fprintf(w, "--- !%s\nPass: %s\nName: %[1]s\n", kind, yamlString(r.Pass))
	if r.Loc != nil {
		file := r.Loc.Ref(di.FieldScope).Ref(di.FieldFile).Ref(di.FieldFilename).Text()
		fmt.Fprintf(w, "DebugLoc: { File: %s, Line: %d, Column: %d }\n", yamlString(file), r.Loc.Int(di.FieldLine), r.Loc.Int(di.FieldColumn))
	}
	fmt.Fprintf(w, "Function: %s\nArgs:\n  - String: %s\n...\n", yamlString(r.Function), yamlString(r.Message))
}

// yamlString prefers single quotes, the only ones that LLVM's reader removes. Go's escapes are also YAML's.
func yamlString(text string) string {
	if quoted := strconv.Quote(text); quoted[1:len(quoted)-1] != text {
		return quoted
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
