; ModuleID = '<stdin>'
source_filename = "a\0Ab"

module asm "a"
module asm "b"
module asm "c"

%0 = type { %1, %b }
%1 = type opaque
%b = type <{ i8 }>
%fattr = type { i33 }
%attr = type { i32 }
%md = type { i16 }

$f = comdat any

$g = comdat largest

$c = comdat any

@g = weak_odr hidden thread_local(initialexec) unnamed_addr addrspace(1) externally_initialized global %0 zeroinitializer, section "s", partition "p", code_model "large", no_sanitize_address, no_sanitize_hwaddress, sanitize_memtag, sanitize_address_dyninit, comdat, align 4, !type !0, !foo !1 #0
@0 = external dllimport global i32
@h = constant { <2 x i32>, <2 x ptr>, [0 x i8], {}, <{}>, <2 x float>, ptr, <2 x i1>, i64 } { <2 x i32> splat (i32 1), <2 x ptr> <ptr @0, ptr @0>, [0 x i8] poison, {} zeroinitializer, <{}> zeroinitializer, <2 x float> splat (float 1.000000e+00), ptr getelementptr inbounds nuw inrange(-4, 8) (i8, ptr @0, i64 4), <2 x i1> splat (i1 true), i64 add nuw nsw (i64 ptrtoint (ptr @0 to i64), i64 1) }, comdat($c)
@p = global ptr ptrauth (ptr @0, i32 0, i64 0, ptr @0)
@q = global [3 x ptr] [ptr blockaddress(@f, %2), ptr dso_local_equivalent @f, ptr no_cfi @f]

@a = internal unnamed_addr alias i8, getelementptr (i8, ptr @h, i64 1)
@1 = alias i8, ptr @h, partition "x"

@i = ifunc void (), ptr @r, !foo !1

declare !foo !1 ptr @r()

declare void @d(ptr byval(%fattr), ...) #1

; Unknown intrinsic
declare void @llvm.foo(metadata)

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.ctpop.i32(i32) #2

; Function Attrs: nounwind memory(none)
define fastcc noundef i32 @f(i32 %0, ptr nonnull %p) unnamed_addr #3 section "s" partition "p" comdat align 8 gc "g" prefix i32 1 prologue i32 2 personality ptr @r !foo !2 {
  br label %2

"dead block with a long long long long long name   x": ; No predecessors!
  ret i32 0

2:                                                ; preds = %2, %1
  %a = alloca i32, align 4, addrspace(5)
  %a2 = alloca inalloca i32, i64 1, align 4
  switch i32 %0, label %2 [
    i32 1, label %x
    i32 2, label %x
  ]

x:                                                ; preds = %z2, %z, %y, %l, %l, %x, %2, %2
  call void (ptr, ...) @d(ptr byval(%attr) %p) #4 [ "a"(i32 1, ptr %p), "b"() ], !range !0, !foo !3
  call void @llvm.foo(metadata i32 7)
  call void @llvm.foo(metadata i32 %0)
  call void @llvm.foo(metadata !DIArgList(i32 %0, i32 1))
  call void asm sideeffect alignstack inteldialect unwind "a", ""()
  %i = invoke ptr @r()
          to label %x unwind label %l

l:                                                ; preds = %x
  %lp = landingpad i32
          cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer
  callbr void asm "", "!i,!i"()
          to label %x [label %x, label %y]

y:                                                ; preds = %z, %y, %l
  %s = shufflevector <2 x i32> undef, <2 x i32> undef, <2 x i32> <i32 1, i32 1>
  %c = cmpxchg weak volatile ptr %p, i32 1, i32 2 syncscope("a") acq_rel monotonic, align 4
  indirectbr ptr %p, [label %x, label %y]

z:                                                ; preds = %z3
  %cs = catchswitch within none [label %x, label %y] unwind to caller

z2:                                               ; No predecessors!
  %cp = catchpad within %cs [i32 1]
  catchret from %cp to label %x

z3:                                               ; No predecessors!
  %cl = cleanuppad within none []
  cleanupret from %cl unwind label %z
}

attributes #0 = { "a"="b" }
attributes #1 = { "foo" }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nounwind memory(none) "x"="y" }
attributes #4 = { cold }

!a\20b = !{!1, !DIExpression()}
!e = !{}

!0 = !{i32 0, !"a"}
!1 = !{}
!2 = distinct !{!2, null}
!3 = !{%md zeroinitializer}
