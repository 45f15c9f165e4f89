; libbpf gives an access the width of the kernel's field only if the CO-RE relocation is on the access itself.
; RUN: for options in -mcpu=v1 -mcpu=v3 -mcpu=v4 -O0; do gisel -mtriple=bpfel $options -verify-machineinstrs %s -o - | FileCheck %s || exit 1; done

@"llvm.header:0:8$0:1" = external global i64, !llvm.preserve.access.index !0

; The constant must not move behind the field's offset, where the access would take it instead.
; CHECK-LABEL: header_at_constant_offset:
; CHECK:       += 16
; CHECK-NEXT:  = *(u32 *)(r{{[0-9]}} + 8)
define i32 @header_at_constant_offset(ptr %packet) {
  %offset = load i64, ptr @"llvm.header:0:8$0:1"
  %header = getelementptr i8, ptr %packet, i64 16
  %field = getelementptr i8, ptr %header, i64 %offset
  %value = load i32, ptr %field
  ret i32 %value
}

; CHECK-LABEL: stored_in_another_block:
; CHECK:       += 24
; CHECK:       *(u32 *)(r{{[0-9]}} + 8) =
define void @stored_in_another_block(i64 %packet, i32 %value) {
  %offset = load i64, ptr @"llvm.header:0:8$0:1"
  %start = add i64 %packet, 24
  %header = inttoptr i64 %start to ptr
  %field = getelementptr i8, ptr %header, i64 %offset
  %is_zero = icmp eq i32 %value, 0
  br i1 %is_zero, label %done, label %store
store:
  store i32 %value, ptr %field
  br label %done
done:
  ret void
}

; An access to a part of the field must keep its width, so here the relocation stays on the addition.
; CHECK-LABEL: part_of_field:
; CHECK:       += 8
; CHECK-NEXT:  = *(u8 *)(r{{[0-9]}} + 2)
define i8 @part_of_field(ptr %header) {
  %offset = load i64, ptr @"llvm.header:0:8$0:1"
  %field = getelementptr i8, ptr %header, i64 %offset
  %part = getelementptr i8, ptr %field, i64 2
  %value = load i8, ptr %part
  ret i8 %value
}

!0 = !DICompositeType(tag: DW_TAG_structure_type, name: "header", size: 128, elements: !{!1, !2})
!1 = !DIDerivedType(tag: DW_TAG_member, name: "first", baseType: !3, size: 32)
!2 = !DIDerivedType(tag: DW_TAG_member, name: "second", baseType: !3, size: 32, offset: 64)
!3 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
