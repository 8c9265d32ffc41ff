; ModuleID = '<stdin>'
source_filename = "<stdin>"
target datalayout = "P1-A5"

@ints = private unnamed_addr constant [3 x i16] [i16 -1, i16 0, i16 32767]
@floats = constant [2 x double] [double 1.000000e-01, double -0.000000e+00]
@text = constant [5 x i8] c"\22\\\0Aa\FF"
@wide = thread_local global i128 -170141183460469231731687303715884105728
@"1 odd" = global <{ half, x86_fp80, i1 }> <{ half 0xH3C00, x86_fp80 0xK3FFF8000000000000000, i1 true }>

declare <vscale x 2 x ptr> @0(<vscale x 2 x ptr>) addrspace(1)

declare avr_intrcc  void @isr() addrspace(1)

declare token @llvm.experimental.gc.statepoint.p1(i64 immarg, i32 immarg, ptr addrspace(1), i32 immarg, i32 immarg, ...) addrspace(1)

define void @forward(i32 %n, ...) addrspace(1) {
  musttail call addrspace(1) void (i32, ...) @forward(i32 %n, ...)
  ret void
}

define float @all(ptr %p, float %f, i32 %i, { i32, [2 x i8] } %s) addrspace(1) gc "statepoint-example" {
  %v = call addrspace(1) <vscale x 2 x ptr> @0(<vscale x 2 x ptr> shufflevector (<vscale x 2 x ptr> insertelement (<vscale x 2 x ptr> poison, ptr @ints, i64 0), <vscale x 2 x ptr> poison, <vscale x 2 x i32> zeroinitializer))
  %a = alloca swifterror ptr, align 8, addrspace(5)
  %b = alloca i8, i32 %i, align 1, addrspace(5)
  %l = load atomic volatile i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic i32 %l, ptr %p unordered, align 4
  fence syncscope("agent") seq_cst
  %r = atomicrmw volatile fmaximum ptr %p, float %f release, align 4
  %g = getelementptr nusw nuw i8, ptr %p, i32 %i
  %t = trunc nuw nsw i32 %i to i8
  %n = fneg nnan nsz float %f
  %c = icmp samesign ult i32 %i, 7
  %sel = select fast i1 %c, float %f, float %n
  %e = extractvalue { i32, [2 x i8] } %s, 1, 0
  %in = insertvalue { i32, [2 x i8] } %s, i8 %e, 1, 1
  %va = va_arg ptr %p, i64
  %sh = shufflevector <2 x i8> zeroinitializer, <2 x i8> poison, <3 x i32> <i32 poison, i32 0, i32 poison>
  %sh2 = shufflevector <2 x i8> zeroinitializer, <2 x i8> poison, <2 x i32> poison
  %tok = call addrspace(1) token (i64, i32, ptr addrspace(1), i32, i32, ...) @llvm.experimental.gc.statepoint.p1(i64 0, i32 0, ptr addrspace(1) elementtype(void ()) @isr, i32 0, i32 0) [ "gc-live"(ptr %p, ptr %g) ]
  %moved = call addrspace(1) ptr @llvm.experimental.gc.relocate.p0(token %tok, i32 0, i32 1) ; (%p, %g)
  br i1 %c, label %x, label %x

x:                                                ; preds = %0, %0
  %phi = phi nnan float [ %sel, %0 ], [ %sel, %0 ]
  ret float %phi
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.experimental.gc.relocate.p0(token, i32 immarg, i32 immarg) addrspace(1) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }
