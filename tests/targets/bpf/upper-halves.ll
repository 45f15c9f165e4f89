; A 32-bit argument or result has a clear upper half. The extension comes after the compare that bounds the value,
; and is left out where the verifier knows the upper half already.
; RUN: for cpu in v3 v4; do gisel -mtriple=bpfel -mcpu=$cpu -verify-machineinstrs %s -o - | FileCheck %s || exit 1; done
; RUN: for level in -O0 -O2; do gisel -mtriple=bpfel $level -filetype=obj %s -o %t.o && gisel-run %t.o || exit 1; done

; CHECK-LABEL: checked_length:
; CHECK:       if w0 {{[<>]}}
; CHECK:       w2 = w0
; CHECK:       call 113
define void @checked_length(ptr %buffer) {
  %wide = call i64 inttoptr (i64 5 to ptr)()
  %length = trunc i64 %wide to i32
  %is_long = icmp ugt i32 %length, 64
  br i1 %is_long, label %done, label %read
read:
  call i64 inttoptr (i64 113 to ptr)(ptr %buffer, i32 %length, ptr null)
  br label %done
done:
  ret void
}

; CHECK-LABEL: return_code:
; CHECK:       if w
; CHECK:       w0 = w{{[0-9]}}
; CHECK-NEXT:  exit
define i32 @return_code() {
  %code = call i32 inttoptr (i64 7 to ptr)()
  %is_valid = icmp ult i32 %code, 2
  %result = select i1 %is_valid, i32 %code, i32 1
  ret i32 %result
}

; CHECK-LABEL: already_clear:
; CHECK-NOT:   w{{[0-9]}} = w
; CHECK:       exit
define i32 @already_clear(ptr %p, i64 %x) {
entry:
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %call, label %load
load:
  %loaded = load i32, ptr %p
  br label %done
call:
  %returned = call i32 @low_half(i64 %x)
  br label %done
done:
  %result = phi i32 [ %loaded, %load ], [ %returned, %call ]
  ret i32 %result
}

define internal i32 @low_half(i64 %x) noinline {
  %low = trunc i64 %x to i32
  ret i32 %low
}

; These two see the whole of the register in which 32 bits travel.
define i64 @whole_argument(i32 %x) noinline {
  %whole = call i64 asm sideeffect "$0 = r1", "={r0}"()
  ret i64 %whole
}

define i64 @whole_result(i64 %x) noinline {
  call i32 @low_half(i64 %x)
  %whole = call i64 asm sideeffect "", "={r0}"()
  ret i64 %whole
}

@dirty = global i64 u0x500000007

define i32 @main() {
  %dirty = load volatile i64, ptr @dirty
  %low = trunc i64 %dirty to i32
  %argument = call i64 @whole_argument(i32 %low)
  %result = call i64 @whole_result(i64 %dirty)
  %sum = add i64 %argument, %result
  %is_wrong = icmp ne i64 %sum, 14
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
