; Names that are not plain survive the trip through YAML and MIR, and the trip does not change the result.
;
; RUN: gisel -mtriple=bpfel -stop-after=irtranslator %s -o %t.mir
; RUN: FileCheck %s < %t.mir
; RUN: gisel -mtriple=bpfel -run-pass=none %t.mir -o - | diff - %t.mir
; RUN: gisel -mtriple=bpfel -stop-after=instruction-select %s -o %t.whole.mir
; RUN: gisel -mtriple=bpfel -start-after=irtranslator -stop-after=instruction-select %t.mir -o - | diff - %t.whole.mir

@"a: b #c" = global i32 0

; CHECK: {{^}}name: 'it''s: here'
; CHECK: bb.{{[0-9]}} (%ir-block."then, or"):
; CHECK: (store (s32) into @"a: b #c")
; CHECK: bb.{{[0-9]}} (%ir-block."2nd"):
; CHECK: (load (s32) from %ir."p q")
define i32 @"it's: here"(ptr %"p q", i1 %c) {
  br i1 %c, label %"then, or", label %"2nd"
"then, or":
  store i32 1, ptr @"a: b #c"
  ret i32 0
"2nd":
  %x = load i32, ptr %"p q"
  ret i32 %x
}

; CHECK: {{^}}name: "caf\xE9"
define void @"caf\E9"() {
  ret void
}
