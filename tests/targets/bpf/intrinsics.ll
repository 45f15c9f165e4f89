; BPF's own rows expand the intrinsics in which clang wraps plain operations. Other targets do not know them.
; RUN: gisel -mtriple=bpfel -stop-after=irtranslator %s -o - | FileCheck %s --implicit-check-not=G_INTRINSIC
; RUN: gisel -mtriple=bpfel -filetype=obj %s -o %t.o && gisel-run %t.o
; RUN: gisel -mtriple=lanai -stop-after=irtranslator %s -o - | grep -c 'intrinsic(@llvm.bpf' | grep -x 4

@pair = global { i32, i32 } zeroinitializer

; CHECK: G_STORE {{.*}} (volatile store (s32))
; CHECK: [[LOADED:%[0-9]+]]:_(s32) = G_LOAD {{.*}} (load (s32))
; CHECK: G_ICMP intpred(ne), [[LOADED]]
define i32 @main() {
  call void (i32, ptr, i1, i8, i8, i8, i1, ...) @llvm.bpf.getelementptr.and.store.i32(
      i32 7, ptr elementtype({ i32, i32 }) @pair, i1 true, i8 0, i8 1, i8 2, i1 true, i32 0, i32 1)
  %loaded = call i32 (ptr, i1, i8, i8, i8, i1, ...) @llvm.bpf.getelementptr.and.load.i32(
      ptr elementtype(i8) @pair, i1 false, i8 0, i8 1, i8 2, i1 true, i32 4)
  %same = call i32 @llvm.bpf.passthrough.i32.i32(i32 0, i32 %loaded)
  %differs = call i1 @llvm.bpf.compare.i32.i32(i32 33, i32 %same, i32 7)
  %status = zext i1 %differs to i32
  ret i32 %status
}
