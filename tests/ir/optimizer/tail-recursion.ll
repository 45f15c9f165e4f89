; In naive input, a function that ends by calling itself becomes a loop.
; RUN: gisel -mtriple=bpfel -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s
; RUN: for triple in lanai bpfel; do gisel-run -mtriple=$triple %s || exit 1; done

; The parameters change places.
; CHECK-LABEL: name: divisor
; CHECK-NOT: JAL
define i32 @divisor(i32 %a, i32 %b) {
entry:
  %result = alloca i32
  store i32 %a, ptr %result
  %zero = icmp eq i32 %b, 0
  br i1 %zero, label %end, label %more
more:
  %rest = urem i32 %a, %b
  %inner = call i32 @divisor(i32 %b, i32 %rest)
  store i32 %inner, ptr %result
  br label %end
end:
  %value = load i32, ptr %result
  ret i32 %value
}

; One operation can be accumulated; the call under another stays.
; CHECK-LABEL: name: mixed
; CHECK: JAL @mixed
; CHECK-NOT: JAL
define i32 @mixed(i32 %n) {
entry:
  %slot = alloca i32
  %less = sub i32 %n, 1
  switch i32 %n, label %multiply [i32 0, label %end  i32 2, label %add  i32 4, label %pass]
multiply:
  %a = call i32 @mixed(i32 %less)
  %factor = add i32 %n, 1
  %product = mul nsw i32 %factor, %a
  ret i32 %product
add:
  %b = call i32 @mixed(i32 %less)
  %sum = add i32 %b, 10
  ret i32 %sum
pass:
  %c = call i32 @mixed(i32 %less)
  ret i32 %c
end:
  ret i32 3
}

; Each call needs a variable of its own.
; CHECK-LABEL: name: linked
; CHECK: JAL @linked
define i32 @linked(ptr %outer, i32 %n) {
entry:
  %unused = alloca i32
  %own = alloca i32
  store i32 %n, ptr %own
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %end, label %more
more:
  %less = sub i32 %n, 1
  %inner = call i32 @linked(ptr %own, i32 %less)
  ret i32 %inner
end:
  %value = load i32, ptr %outer
  ret i32 %value
}

; CHECK-LABEL: name: main
define i32 @main() {
  %a = call i32 @divisor(i32 84, i32 35)
  %b = call i32 @mixed(i32 5)
  %c = call i32 @linked(ptr null, i32 3)
  %ab = mul i32 %a, %b
  %abc = add i32 %ab, %c
  %wrong = icmp ne i32 %abc, 2689 ; 7 * (6 * 4 * (10 + 2 * 3)) + 1
  %status = zext i1 %wrong to i32
  ret i32 %status
}
