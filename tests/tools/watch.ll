; Printing functions on their way through the pipeline.
; RUN: gisel -mtriple=lanai -stop-after=legalizer -print-before=legalizer -print-after=legalizer \
; RUN:   -filter-print-funcs=narrow %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=AROUND --implicit-check-not=plain
; AROUND: # *** before legalizer: narrow ***
; AROUND: (s8) = G_ADD
; AROUND: # *** after legalizer: narrow ***
; AROUND: (s32) = G_ADD

; RUN: gisel -mtriple=lanai -stop-after=regbankselect -print-after-all %s -o /dev/null 2>&1 | grep -c '^# \*\*\* after' | grep -x 38

; RUN: gisel -mtriple=lanai -stop-after=legalizer -print-changed %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=DIFF
; DIFF: # *** after legalizer: narrow ***
; DIFF: {{^}} %0:_(s32) = COPY $r6
; DIFF: {{^}}- %{{[0-9]+}}:_(s8) = G_ADD
; DIFF: {{^}}+ %{{[0-9]+}}:_(s32) = G_ADD %0, %0
; DIFF: {{^}} RET
; DIFF: # *** after legalizer: plain is unchanged ***

; RUN: gisel -mtriple=lanai -stop-after=irtranslator -dot-cfg=%t.dot -filter-print-funcs=plain %s -o /dev/null
; RUN: FileCheck %s --check-prefix=GRAPH --implicit-check-not=narrow < %t.dot
; GRAPH: digraph
; GRAPH-NEXT: label="@plain"
; GRAPH: ->

; RUN: not gisel -mtriple=lanai -stop-after=legalizer -print-after=regbankselect %s -o - 2>&1 | grep 'no such pass runs'

define i8 @narrow(i8 inreg %a) {
  %r = add i8 %a, %a
  ret i8 %r
}

define void @plain() {
  br label %next
next:
  ret void
}
