; The flag words are those that llc writes.
; RUN: gisel -mtriple=bpfel -stop-after=instruction-select -verify-machineinstrs %s -o %t.mir
; RUN: FileCheck %s --check-prefixes=CHECK,BPF < %t.mir
; RUN: gisel -mtriple=lanai -stop-after=instruction-select -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,LANAI
; RUN: gisel -mtriple=bpfel -stop-after=irtranslator -simplify-mir %s -o %t.generic.mir
; RUN: gisel -start-after=irtranslator -mtriple=bpfel -stop-after=instruction-select %t.generic.mir -o - | diff - %t.mir

@table = global [4 x i32] zeroinitializer

; CHECK-LABEL: name: registers
; BPF: INLINEASM &"# $0 $1", 25 /* sideeffect mayload maystore attdialect */, 131082 /* regdef:GPR */, def %{{[0-9]+}},
; BPF-SAME: 131083 /* regdef-ec:GPR */, def early-clobber %{{[0-9]+}}, 131081 /* reguse:GPR */, %{{[0-9]+}},
; LANAI: INLINEASM &"# $0 $1", 25 /* sideeffect mayload maystore attdialect */, 65546 /* regdef:GPR */, def %{{[0-9]+}},
; LANAI-SAME: 65547 /* regdef-ec:GPR */, def early-clobber %{{[0-9]+}}, 65553 /* reguse:GPR */, %{{[0-9]+}}, %{{[0-9]+}},
; CHECK-SAME: 2147483657 /* reguse tiedto:$0 */, %{{[0-9]+}}(tied-def 3), 12 /* clobber */, implicit-def early-clobber $r3, !0
define i32 @registers(i32 %a, i64 %b) {
  %pair = call {i32, i32} asm sideeffect "# $0 $1", "=r,=&r,r,0,~{r3},~{memory},~{cc}"(i64 %b, i32 %a), !srcloc !0
  %second = extractvalue {i32, i32} %pair, 1
  ret i32 %second
}

; CHECK-LABEL: name: named
; CHECK: $r3 = COPY
; CHECK-NEXT: $r6 = COPY
; CHECK-NEXT: INLINEASM &"# $0", 0 /* attdialect */, 10 /* regdef */, implicit-def $r6, 9 /* reguse */, $r3,
; CHECK-SAME: 2147483657 /* reguse tiedto:$0 */, $r6(tied-def 3)
; CHECK-NEXT: = COPY $r6
define i32 @named(i32 %a) {
  %r = call i32 asm "# $0", "={r6},{R3},0"(i32 %a, i32 2)
  ret i32 %r
}

; A constant takes no register if it may stay in the text. The second alternative serves where the first cannot.
; CHECK-LABEL: name: immediates
; CHECK: INLINEASM {{.*}} */, 13 /* imm */, -5, 13 /* imm */, @table + 4, 13 /* imm */, 1, {{[0-9]+}} /* reguse:GPR */, %
; CHECK: INLINEASM {{.*}} attdialect */, {{[0-9]+}} /* reguse:GPR */, %{{[0-9]+}}, 13 /* imm */, 7
define void @immediates(i32 %a) {
  call void asm "# $0", "ri,s,n,imr"(i8 -5, ptr getelementptr (i8, ptr @table, i32 4), i1 true, i32 %a)
  call void asm "# $0", "i|r,r|i"(i32 %a, i32 7)
  ret void
}

; A small offset stays in the operand, and a value that must be in memory gets a stack object.
; CHECK-LABEL: name: memory
; CHECK: {{STW32|SW_RI}} %{{[0-9]+}}, %stack.0
; BPF: INLINEASM &"", 24 /* mayload maystore attdialect */, 262174 /* mem:m */, %{{[0-9]+}}, 8, 59, 262174 /* mem:m */, %{{[0-9]+}}, 0, 59
; LANAI: INLINEASM &"", 24 /* mayload maystore attdialect */, 262174 /* mem:m */, %{{[0-9]+}}, 8, 0, 262174 /* mem:m */, %{{[0-9]+}}, 0, 0
define void @memory(ptr %p, i32 %a) {
  %q = getelementptr i8, ptr %p, i32 8
  call void asm "", "=*m,m"(ptr elementtype(i32) %q, i32 %a)
  ret void
}

; The input of a PHI needs a block on the edge, where the assembly's result is at hand too.
; CHECK-LABEL: name: branches
; CHECK: INLINEASM_BR {{.*}} 13 /* imm */, blockaddress(@branches, %ir-block.plain), 13 /* imm */, blockaddress(@branches, %ir-block.entry)
; CHECK: .plain (ir-block-address-taken %ir-block.plain, inlineasm-br-indirect-target):
; CHECK: .join:
; CHECK-NEXT: PHI
; CHECK: (ir-block-address-taken %ir-block.entry, inlineasm-br-indirect-target):
; CHECK: = COPY
define i32 @branches(i32 %a) {
entry:
  %r = callbr i32 asm "# $0 ${2:l} ${3:l}", "=r,r,!i,!i"(i32 %a) to label %next [label %plain, label %join]
next:
  br label %join
plain:
  ret i32 3
join:
  %value = phi i32 [ %r, %entry ], [ 7, %next ]
  ret i32 %value
}

!0 = !{i64 12}
