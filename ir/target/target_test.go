package target

import "testing"

func TestParse(t *testing.T) {
	for _, c := range []struct {
		triple string
		arch   Arch
		os     OS
		env    Env
		format Format
	}{
		{"", UnknownArch, UnknownOS, UnknownEnv, ELF},
		{"x86_64-pc-linux-gnu", X86_64, Linux, GNU, ELF},
		{"x86_64-linux-gnu", X86_64, UnknownOS, UnknownEnv, ELF},
		{"arm64-apple-macosx15.0.0", AArch64, MacOS, UnknownEnv, MachO},
		{"thumbv7em-none-unknown-eabihf", ARM, UnknownOS, EABI, ELF},
		{"armv7eb--linux-musleabi", ARMBE, Linux, MuslEABI, ELF},
		{"i686-pc-windows-msvc19.0.1", X86, Windows, MSVC, COFF},
		{"i686-pc-windows-msvc-elf", X86, Windows, MSVC, ELF},
		{"spirv64v1.5-unknown-unknown", SPIRV64, UnknownOS, UnknownEnv, ELF},
	} {
		if got := Parse(c.triple); got.Arch != c.arch || got.OS != c.os || got.Env != c.env || got.Format != c.format {
			t.Errorf("Parse(%q) = %+v", c.triple, got)
		}
	}
}

func TestDataLayout(t *testing.T) {
	for triple, want := range map[string]string{
		"unknown":                       "",
		"x86_64-pc-linux-gnu":           "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
		"i686-pc-windows-msvc":          "e-m:x-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32-a:0:32-S32",
		"arm64-apple-ios":               "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64-S128-Fn32",
		"thumbv7-apple-ios9":            "e-m:o-p:32:32-Fi8-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32",
		"thumbv7m-apple-darwin":         "e-m:o-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
		"powerpc64-unknown-freebsd12":   "E-m:e-Fi64-i64:64-i128:128-n32:64",
		"powerpc64le-unknown-linux-gnu": "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512",
		"wasm32-unknown-emscripten":     "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-f128:64-n32:64-S128-ni:1:10:20",
		"nvptx64-nvidia-cuda":           "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
	} {
		parsed := Parse(triple)
		if got := parsed.DataLayout(); got != want {
			t.Errorf("layout of %s\n got %s\nwant %s", triple, got, want)
		}
		if got := parsed.UpgradeDataLayout(want); got != want {
			t.Errorf("the current layout of %s is upgraded to %s", triple, got)
		}
	}
}

func TestUpgradeDataLayout(t *testing.T) {
	for _, c := range []struct{ triple, old, want string }{
		{"x86_64-pc-linux", "", ""},
		{"x86_64-pc-linux", "e-m:e-i64:64-f80:128-n8:16:32:64-S128", Parse("x86_64-pc-linux").DataLayout()},
		{"x86_64-pc-linux", "e-p:64:64:64-i8:8:8-f32:32:32", "e-p:64:64:64-i8:8:8-i128:128-f32:32:32"},
		{"x86_64-pc-linux", "e-n8-i8:8", "e-n8-i8:8"},
		{"i686-pc-win32", "e-m:x-p:32:32-i64:64-f80:32-n8:16:32-a:0:32-S32", Parse("i686-pc-win32").DataLayout()},
		{"aarch64", "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128", Parse("aarch64").DataLayout()},
		{"riscv64", "e-m:e-p:64:64-i64:64-i128:128-n64-S128", Parse("riscv64").DataLayout()},
		{"powerpc64-ibm-aix", "E-m:a-i64:64-n32:64-S128", "E-m:a-i64:64-i128:128-n32:64-f64:32:64-S128"},
		{"mips64", "E-m:m-i64:64", "E-m:m-i64:64"},
		{"amdgcn", "", "m:e-G1-ni:7:8:9-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32"},
	} {
		if got := Parse(c.triple).UpgradeDataLayout(c.old); got != c.want {
			t.Errorf("%s: %q\n got %s\nwant %s", c.triple, c.old, got, c.want)
		}
	}
}

func TestMachine(t *testing.T) {
	for _, c := range []struct {
		triple              string
		register, int, long int
		gpu                 bool
	}{
		{"x86_64-pc-linux-gnu", 64, 32, 64, false},
		{"x86_64-pc-windows-msvc", 64, 32, 32, false},
		{"armv7-none-eabi", 32, 32, 32, false},
		{"wasm32", 64, 32, 32, false},
		{"msp430", 16, 16, 32, false},
		{"amdgcn-amd-amdhsa", 32, 32, 64, true},
	} {
		triple := Parse(c.triple)
		if m := triple.Machine(); m.RegisterBits != c.register || m.IntBits != c.int || m.LongBits != c.long || triple.IsGPU() != c.gpu {
			t.Errorf("%s: %+v, GPU %t", c.triple, m, triple.IsGPU())
		}
	}
}
