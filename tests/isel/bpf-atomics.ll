; An atomic whose result is used fetches, whatever its ordering.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V1
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define void @blind_i32(ptr %p, i32 %v) {
  atomicrmw add ptr %p, i32 %v monotonic
  atomicrmw and ptr %p, i32 %v monotonic
  atomicrmw or ptr %p, i32 %v monotonic
  atomicrmw xor ptr %p, i32 %v monotonic
  atomicrmw add ptr %p, i32 %v seq_cst
  ret void
}

define i32 @fetching_i32(ptr %p, i32 %v0) {
  %v1 = atomicrmw add ptr %p, i32 %v0 monotonic
  %v2 = atomicrmw and ptr %p, i32 %v1 monotonic
  %v3 = atomicrmw or ptr %p, i32 %v2 monotonic
  %v4 = atomicrmw xor ptr %p, i32 %v3 monotonic
  %v5 = atomicrmw xchg ptr %p, i32 %v4 monotonic
  ret i32 %v5
}

define i32 @exchange_i32(ptr %p, i32 %a, i32 %b) {
  %pair = cmpxchg ptr %p, i32 %a, i32 %b seq_cst seq_cst
  %r = extractvalue {i32, i1} %pair, 0
  ret i32 %r
}

define void @ordered_i32(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 8
  store atomic i32 %v, ptr %p release, align 8
  ret void
}

define void @blind_i64(ptr %p, i64 %v) {
  atomicrmw add ptr %p, i64 %v monotonic
  atomicrmw and ptr %p, i64 %v monotonic
  atomicrmw or ptr %p, i64 %v monotonic
  atomicrmw xor ptr %p, i64 %v monotonic
  atomicrmw add ptr %p, i64 %v seq_cst
  ret void
}

define i64 @fetching_i64(ptr %p, i64 %v0) {
  %v1 = atomicrmw add ptr %p, i64 %v0 monotonic
  %v2 = atomicrmw and ptr %p, i64 %v1 monotonic
  %v3 = atomicrmw or ptr %p, i64 %v2 monotonic
  %v4 = atomicrmw xor ptr %p, i64 %v3 monotonic
  %v5 = atomicrmw xchg ptr %p, i64 %v4 monotonic
  ret i64 %v5
}

define i64 @exchange_i64(ptr %p, i64 %a, i64 %b) {
  %pair = cmpxchg ptr %p, i64 %a, i64 %b seq_cst seq_cst
  %r = extractvalue {i64, i1} %pair, 0
  ret i64 %r
}

define void @ordered_i64(ptr %p) {
  %v = load atomic i64, ptr %p acquire, align 8
  store atomic i64 %v, ptr %p release, align 8
  ret void
}
