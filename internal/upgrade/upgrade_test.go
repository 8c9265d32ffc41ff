package upgrade_test

import (
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/ir/text"
)

func TestModule(t *testing.T) {
	in := func(body string) string { return "define void @f(ptr %p, <2 x i1> %m) {\n" + body + "\nret void }" }
	for _, c := range []struct {
		name, source string
		want         []string
		gone         string
	}{
		{"attributes", `declare i8 @llvm.ctpop.i8(i8 signext) "mine"`, []string{"@llvm.ctpop.i8(i8) #0", "speculatable"}, "mine"},
		{"typed pointers", "declare void @llvm.va_end.p0i8(ptr)" + in("tail call void @llvm.va_end.p0i8(ptr nonnull %p)"),
			[]string{"tail call void @llvm.va_end.p0(ptr nonnull %p)"}, "p0i8"},
		{"swapped names", "declare i8 @llvm.ctpop.i16(i8)\ndeclare i16 @llvm.ctpop.i8(i16)" + in("call i8 @llvm.ctpop.i16(i8 1) call i16 @llvm.ctpop.i8(i16 1)"),
			[]string{"call i8 @llvm.ctpop.i8(", "call i16 @llvm.ctpop.i16("}, ".old"},
		{"lifetime", in("%a = alloca i8 call void @llvm.lifetime.start.p0(i64 1, ptr %a) call void @llvm.lifetime.end.p0(i64 1, ptr %p)"),
			[]string{"call void @llvm.lifetime.start.p0(ptr %a)"}, "call void @llvm.lifetime.end"},
		{"ctlz", in("%n = call i8 @llvm.ctlz.i8(i8 1)"), []string{"%n = call i8 @llvm.ctlz.i8(i8 1, i1 false)"}, ".old"},
		{"coro.end", in("call i1 @llvm.coro.end(ptr %p, i1 true)"), []string{"call void @llvm.coro.end(ptr %p, i1 true, token none)"}, ".old"},
		{"coro.end's result", in("%r = call i1 @llvm.coro.end(ptr %p, i1 true, token none) store i1 %r, ptr %p"),
			[]string{"call void @llvm.coro.end(ptr %p, i1 true, token none)\n  %1 = call i1 @llvm.coro.is_in_ramp()", "%2 = xor i1 %1, true", "store i1 %2"}, ".old"},
		{"coro.end in a funclet", "define void @f() personality ptr @f { invoke void @f() to label %a unwind label %b a: ret void b: %c = cleanuppad within none []" +
			`call i1 @llvm.coro.end(ptr null, i1 true, token none) ["funclet"(token %c)] cleanupret from %c unwind to caller }`,
			[]string{`call void @llvm.coro.end(ptr null, i1 true, token none) [ "funclet"(token %c) ]`}, ".old"},
		{"memset", in("call void @llvm.memset.p0i8.i8(ptr %p, i8 0, i8 9, i32 4, i1 true)"),
			[]string{"@llvm.memset.p0.i8(ptr align 4 %p, i8 0, i8 9, i1 true)"}, "p0i8"},
		{"masked", in("call void @llvm.masked.store.v2i8.p0(<2 x i8> poison, ptr %p, i32 8, <2 x i1> %m)" +
			"call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> poison, i32 0, <2 x i1> %m, <2 x i32> poison)"),
			[]string{"poison, ptr align 8 %p, <2 x i1> %m)", "(<2 x ptr> align 4 poison, <2 x i1> %m,"}, ".old"},
		{"renamed", in("call i1 @llvm.experimental.vector.reduce.or.v2i1(<2 x i1> %m)"), []string{"call i1 @llvm.vector.reduce.or.v2i1("}, "experimental"},
		{"splice", in("call <2 x i1> @llvm.vector.splice.v2i1(<2 x i1> %m, <2 x i1> %m, i32 -1)"),
			[]string{"@llvm.vector.splice.right.v2i1(<2 x i1> %m, <2 x i1> %m, i32 1)"}, "splice.v2i1"},
		{"named result", "%r = type { i8, i1 }\n" + in("call %r @llvm.sadd.with.overflow.i8(i8 1, i8 2)"),
			[]string{"call { i8, i1 } @llvm.sadd.with.overflow.i8(", "insertvalue %r"}, ".old"},
		{"barrier", in("call void @llvm.nvvm.barrier0()"), []string{"@llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)", "convergent"}, "barrier0"},
		{"access tag", in(`load i8, ptr %p, !tbaa !{!"char", !{!"root"}}`), []string{"!0 = !{!1, !1, i64 0}"}, "!3"},
		{"module flag", `!llvm.module.flags = !{!0} !0 = !{i32 1, !"PIC Level", i32 2}`, []string{`!{i32 8, !"PIC Level", i32 2}`}, "i32 1"},
		{"kernel", in("") + `!nvvm.annotations = !{!0} !0 = !{ptr @f, !"kernel", i32 1, !"maxntidy", i32 4, !"mine", i32 7}`,
			[]string{"define ptx_kernel void", `"nvvm.maxntid"="1,4"`, `!{ptr @f, !"mine", i32 7}`}, "maxntidy"},
	} {
		m, err := text.ReadString(c.name, c.source, text.ReadOptions{})
		if err == nil {
			err = verify.Module(m, verify.Options{Workers: 1})
		}
		if err != nil {
			t.Error(err)
			continue
		}
		got := text.String(m)
		for _, want := range c.want {
			if !strings.Contains(got, want) || strings.Contains(got, c.gone) {
				t.Errorf("%s: want %q and no %q in\n%s", c.name, want, c.gone, got)
			}
		}
	}
}

func TestMalformedIsLeftToTheVerifier(t *testing.T) {
	for _, call := range []string{
		"call void @llvm.memset.p0.i8(ptr null, i8 0, i8 9, i32 3, i1 true)",
		"call void @llvm.masked.store.v1i8.p0(<1 x i8> poison, ptr null, i32 %n, <1 x i1> poison)",
		"call void @llvm.lifetime.start.p0(i64 1, i64 2)",
		"call float @llvm.ctlz.f32(float 0.0)",
	} {
		m, err := text.ReadString("test", "define void @f(i32 %n) {"+call+" ret void }", text.ReadOptions{})
		if err != nil || verify.Module(m, verify.Options{Workers: 1}) == nil {
			t.Errorf("%s: the reader says %v, and the verifier must refuse it", call, err)
		}
	}
}
