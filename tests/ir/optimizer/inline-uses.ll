; Only the bodies that name a local alwaysinline function are parsed to decide whether it needs code. However a body
; spells the name, a use other than a call keeps the function, and a name in a comment or a string does not.
; RUN: gisel -mtriple=lanai %s -o - | FileCheck %s --implicit-check-not=dropped:

; CHECK: quoted:
define internal void @quoted() alwaysinline { ret void }
; CHECK: escaped:
define internal void @escaped() alwaysinline { ret void }
; CHECK: after_string:
define internal void @after_string() alwaysinline { ret void }
define internal void @dropped() alwaysinline { ret void }

define ptr @a() { ret ptr @"quoted" }
define ptr @b() { ret ptr @"\65scaped" }

define ptr @c() {
  call void asm "", ""() "note"="@"
  ret ptr @after_string ; "
}

define void @d() {
  call void asm "", ""() "note"="@dropped"
  ret void ; @dropped
}
