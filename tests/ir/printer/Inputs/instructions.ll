%pair = type { i32, i64 }
@g = external global i8
declare signext i8 @print(ptr, ...)
declare coldcc double @root(double)
declare void @together() convergent
declare i32 @personality(...)
declare token @llvm.experimental.convergence.anchor()

define void @f(i32 %i, double %d, ptr %p) convergent personality ptr @personality {
entry:
  %removed = alloca i32
  %wrap = add nuw nsw i32 %i, -1
  %either = or disjoint i32 %wrap, 8
  %quotient = sdiv exact i32 %either, 2
  %wide = zext nneg i32 %quotient to i128
  %less = icmp samesign ult i128 %wide, 18446744073709551616
  %sum = fadd reassoc nnan double %d, 1.500000e+00
  %negated = fneg fast double %sum
  %ordered = fcmp nsz olt double %negated, undef
  %chosen = select i1 %ordered, i1 %less, i1 poison
  %field = getelementptr inbounds nuw %pair, ptr %p, i32 %i, i32 1
  %stepped = getelementptr nusw i8, ptr %field, i32 ptrtoint (ptr getelementptr inbounds (i8, ptr @g, i32 4) to i32)
  store volatile i1 %chosen, ptr %stepped, align 2, !nontemporal !{i32 1}
  %fixed = load <2 x i16>, ptr %p, align 8, !invariant.load !{}
  %shuffled = shufflevector <2 x i16> %fixed, <2 x i16> splat (i16 3), <2 x i32> <i32 3, i32 poison>
  %lane = extractelement <2 x i16> %shuffled, i32 0
  %nested = insertvalue { i8, [2 x i16] } { i8 1, [2 x i16] zeroinitializer }, i16 %lane, 1, 0
  %member = extractvalue { i8, [2 x i16] } %nested, 1, 0
  %frozen = freeze i16 %member
  store <{ [2 x i8], half }> <{ [2 x i8] c"a\00", half 0xH3C00 }>, ptr %p
  %old = atomicrmw volatile uinc_wrap ptr %p, i16 %frozen syncscope("singlethread") acq_rel, align 2
  %swapped = cmpxchg ptr %p, ptr null, ptr @g seq_cst acquire, align 4
  %loaded = load atomic i32, ptr %p unordered, align 4
  fence release
  %buffer = alloca i8, i32 %loaded, align 16, !stack-protector !{i32 0}
  %next = va_arg ptr %buffer, i32
  %printed = tail call noundef signext i8 (ptr, ...) @print(ptr nonnull byval(%pair) align 4 %p, i32 inreg %next) #0
  %root = notail call nnan coldcc double @root(double %d)
  %token = call token @llvm.experimental.convergence.anchor()
  call void @together() [ "convergencectrl"(token %token) ]
  call void asm sideeffect alignstack "nop \22", "r,*m"(i8 %printed, ptr elementtype(i32) %p), !srcloc !0
  switch i32 %next, label %other [ i32 1, label %join i32 2, label %join ], !prof !1
other:
  invoke void @together() [ "convergencectrl"(token %token) ] to label %join unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr @g
  resume { ptr, i32 } %caught
join:
  %merged = phi i32 [ 7, %entry ], [ 7, %entry ], [ %i, %other ]
  callbr void asm "", "r,!i"(i32 %merged) to label %done [label %never]
never:
  unreachable
done:
  ret void
}

attributes #0 = { nounwind "key"="value" }
!0 = !{i64 5}
!1 = !{!"branch_weights", i32 1, i32 2, i32 3}
