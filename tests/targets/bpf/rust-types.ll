; Debug information of the shapes that rustc writes, and what the kernel's rules for BTF make of each.
; RUN: gisel -mtriple=bpfel -filetype=obj %s -o %t.o
; RUN: %python %S/Inputs/show_btf.py %t.o | FileCheck %s --implicit-check-not=NOTHING --implicit-check-not=tail

; CHECK:      struct Pair_3C_u8_3E_, size 16
; CHECK-NEXT:   large: u64 at 0
; CHECK-NEXT:   small: u8 at 64
; CHECK-NEXT:   unit: struct _28__29_ at 128
; CHECK-NEXT:   single: struct Single at 128
; CHECK-NEXT: struct Single, size 0
; CHECK-NEXT: struct Unsized, size 4
; CHECK-NEXT:   length: u32 at 0
; CHECK-NEXT: struct _28__29_, size 0
; CHECK-NEXT: struct, size 8
; CHECK-NEXT:   : u8 at 32
; CHECK-NEXT: union, size 8
; CHECK-NEXT:   : struct at 0
; CHECK-NEXT:   Some: u64 at 0
; CHECK:      variable WIDE, global: [16] unsigned char

@PAIR = global [16 x i8] zeroinitializer, align 8, !dbg !1
@NICHE = global [8 x i8] zeroinitializer, align 4, !dbg !2
@NOTHING = global <{}> zeroinitializer, !dbg !3
@SLICE = global ptr null, !dbg !4
@WIDE = global [16 x i8] zeroinitializer, align 16, !dbg !5

!1 = !DIGlobalVariableExpression(var: !DIGlobalVariable(name: "PAIR", type: !20), expr: !DIExpression())
!2 = !DIGlobalVariableExpression(var: !DIGlobalVariable(name: "NICHE", type: !30), expr: !DIExpression())
!3 = !DIGlobalVariableExpression(var: !DIGlobalVariable(name: "NOTHING", type: !13), expr: !DIExpression())
!4 = !DIGlobalVariableExpression(var: !DIGlobalVariable(name: "SLICE", type: !40), expr: !DIExpression())
!5 = !DIGlobalVariableExpression(var: !DIGlobalVariable(name: "WIDE", type: !50), expr: !DIExpression())

!10 = !DIBasicType(name: "u8", size: 8, encoding: DW_ATE_unsigned)
!11 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!12 = !DIBasicType(name: "u64", size: 64, encoding: DW_ATE_unsigned)
!13 = !DIBasicType(name: "()", encoding: DW_ATE_unsigned)

; A name that is no identifier, members out of order, and members that take no room.
!20 = !DICompositeType(tag: DW_TAG_structure_type, name: "Pair<u8>", size: 128, elements: !{!21, !22, !23, !24})
!21 = !DIDerivedType(tag: DW_TAG_member, name: "small", baseType: !10, size: 8, offset: 64)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "large", baseType: !12, size: 64)
!23 = !DIDerivedType(tag: DW_TAG_member, name: "unit", baseType: !13, offset: 128)
!24 = !DIDerivedType(tag: DW_TAG_member, name: "single", baseType: !25, offset: 128)
!25 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Single", baseType: !10, elements: !{!DIEnumerator(name: "Only", value: 0)})

; An enum whose discriminator is not at the start.
!30 = !DICompositeType(tag: DW_TAG_structure_type, name: "Niche", size: 64, elements: !{!31})
!31 = !DICompositeType(tag: DW_TAG_variant_part, size: 64, elements: !{!33}, discriminator: !32)
!32 = !DIDerivedType(tag: DW_TAG_member, baseType: !10, size: 8, offset: 32, flags: DIFlagArtificial)
!33 = !DIDerivedType(tag: DW_TAG_member, name: "Some", baseType: !12, size: 64)

; A struct that ends in a slice.
!40 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "*const Unsized", baseType: !41, size: 64)
!41 = !DICompositeType(tag: DW_TAG_structure_type, name: "Unsized", size: 32, elements: !{!42, !43})
!42 = !DIDerivedType(tag: DW_TAG_member, name: "length", baseType: !11, size: 32)
!43 = !DIDerivedType(tag: DW_TAG_member, name: "tail", baseType: !10, offset: 32)

!50 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Wide", size: 128, elements: !{!DIEnumerator(name: "One", value: 1)})
