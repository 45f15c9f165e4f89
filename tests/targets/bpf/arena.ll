; A pointer into an arena is cast to address space 0 before each access, and the arena's globals get its section.
; RUN: gisel -mtriple=bpfel -stop-after=instruction-select -simplify-mir -verify-machineinstrs %s -o - | FileCheck %s

; CHECK: @total = addrspace(1) global i64 0, section ".addr_space.1" , align 8
; CHECK: @limit = addrspace(1) global i64 9, section ".addr_space.1" , align 8
@total = addrspace(1) global i64 0, align 8
@limit = addrspace(1) constant i64 9, align 8

; Both fields share one cast, and the pointer that is stored stays as user space sees it.
; CHECK-LABEL: name: link
; CHECK:      [[NODE:%[0-9]+]]:gpr = COPY $r1
; CHECK:      [[CAST:%[0-9]+]]:gpr = ADDR_SPACE_CAST [[NODE]], 0, 1
; CHECK-NEXT: [[VALUE:%[0-9]+]]:gpr = LDD [[CAST]], 8
; CHECK-NEXT: STD [[NODE]], [[CAST]], 0
; CHECK-NEXT: [[TOTAL:%[0-9]+]]:gpr = LD_imm64 @total
; CHECK-NEXT: [[CAST:%[0-9]+]]:gpr = ADDR_SPACE_CAST [[TOTAL]], 0, 1
; CHECK-NEXT: XADDD [[CAST]], 0, [[VALUE]]
define void @link(ptr addrspace(1) %node) {
  %field = getelementptr i8, ptr addrspace(1) %node, i64 8
  %value = load i64, ptr addrspace(1) %field
  store ptr addrspace(1) %node, ptr addrspace(1) %node
  atomicrmw add ptr addrspace(1) @total, i64 %value monotonic
  ret void
}

; CHECK-LABEL: name: clear
; CHECK:      [[CAST:%[0-9]+]]:gpr = ADDR_SPACE_CAST %0, 0, 1
; CHECK-NEXT: STD {{.*}}, [[CAST]], 0
; CHECK:      STD {{.*}}, [[CAST]], 8
define void @clear(ptr addrspace(1) %node) {
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 8 %node, i8 0, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: name: to_user
; CHECK: ADDR_SPACE_CAST %0, 1, 0
define ptr addrspace(1) @to_user(ptr %kernel) {
  %user = addrspacecast ptr %kernel to ptr addrspace(1)
  ret ptr addrspace(1) %user
}

declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)
