package upgrade_test

import (
	"strings"
	"testing"

	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
)

func withDebugInfo(version, body string) string {
	return "define void @f(ptr %p) {\n" + body + `
		ret void
	}
	declare void @llvm.dbg.value(metadata, metadata, metadata)
	declare void @llvm.dbg.addr(metadata, metadata, metadata)
	declare void @llvm.dbg.declare(metadata, metadata, metadata)
	declare void @llvm.dbg.label(metadata)
	declare void @llvm.dbg.assign(metadata, metadata, metadata, metadata, metadata, metadata)
	!llvm.module.flags = !{!{i32 2, !"Debug Info Version", i32 ` + version + `}}
	!1 = !{i32 1, i32 1}
	!2 = !{i32 2, i32 2}`
}

func TestDebugIntrinsicsBecomeRecords(t *testing.T) {
	const rest = ", metadata !1, metadata !DIExpression()"
	for call, want := range map[string]string{
		"value(metadata ptr %p" + rest:                   "#dbg_value(ptr %p, !1, !DIExpression(), !2)",
		"value(metadata !DIArgList(ptr %p, i8 1)" + rest: "#dbg_value(!DIArgList(ptr %p, i8 1), !1, !DIExpression(), !2)",
		"value(metadata i8 1, i64 0" + rest:              "#dbg_value(i8 1, !1, !DIExpression(), !2)",
		"value(metadata i8 1, i64 8" + rest:              "{\n  ret void",
		"addr(metadata ptr %p" + rest:                    "#dbg_value(ptr %p, !1, !DIExpression(DW_OP_deref), !2)",
		"declare(metadata !{}" + rest:                    "#dbg_declare(!1, !2, !DIExpression(), !3)",
		"label(metadata !1":                              "#dbg_label(!1, !2)",
		"assign(metadata i8 1" + rest + ", metadata !2, metadata ptr %p, metadata !DIExpression()": "!2, ptr %p, !DIExpression(), !2)",
	} {
		m := irtest.Read(t, withDebugInfo("3", "call void @llvm.dbg."+call+"), !dbg !2"))
		if got := text.String(m); !strings.Contains(got, want) || strings.Contains(got, "@llvm.dbg") {
			t.Errorf("%s became\n%s", call, got)
		}
	}
}

func TestDebugFormatsCannotBeMixed(t *testing.T) {
	source := withDebugInfo("3", "#dbg_label(!1, !2)\ncall void @llvm.dbg.label(metadata !1)")
	if _, err := text.ReadString("test.ll", source, text.ReadOptions{}); err == nil || !strings.HasPrefix(err.Error(), "test.ll:3:") {
		t.Errorf("got %v", err)
	}
}

func TestOldDebugInfoIsDropped(t *testing.T) {
	var warning string
	opts := text.ReadOptions{Warn: func(e *ir.Error) { warning += e.Message }}
	m, err := text.ReadString("test.ll", withDebugInfo("2", "#dbg_label(!1, !2)"), opts)
	if err != nil {
		t.Fatal(err)
	}
	if got := text.String(m); strings.Contains(got, "dbg") || !strings.Contains(warning, "invalid version (2)") {
		t.Errorf("got the warning %q and\n%s", warning, got)
	}
}
