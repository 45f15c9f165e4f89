; The host routines, with Lanai's arguments both in registers and on the stack.
; RUN: gisel-run -mtriple=lanai %s | FileCheck %s
; RUN: gisel-run -mtriple=lanai -entry=dynamic %s 5 | FileCheck %s --check-prefix=DYNAMIC
; RUN: not gisel-run -mtriple=lanai -entry=dynamic %s 4 2>&1 | FileCheck %s --check-prefix=PAST

@letters = global [27 x i8] c"thequickbrownfxjmpsvlazydg\00"
@format = constant [11 x i8] c"%*s=%#06x!\00"
@stdout = external global ptr

declare void @qsort(ptr inreg, i32 inreg, i32 inreg, ptr inreg)
declare i32 @puts(ptr)
declare i32 @fputs(ptr inreg, ptr inreg)
declare ptr @calloc(i32 inreg, i32 inreg)
declare ptr @realloc(ptr inreg, i32 inreg)
declare ptr @strncat(ptr, ptr, i32)
declare ptr @strchr(ptr, i32)
declare i32 @snprintf(ptr, i32, ptr, ...)

define i32 @order(ptr inreg %a, ptr inreg %b) {
  %x = load i8, ptr %a
  %y = load i8, ptr %b
  %difference = sub i8 %x, %y
  %result = sext i8 %difference to i32
  ret i32 %result
}

define i32 @main() {
; CHECK: abcdefghijklmnopqrstuvwxyz
  call void @qsort(ptr inreg @letters, i32 inreg 26, i32 inreg 1, ptr inreg @order)
  call i32 @puts(ptr @letters)
; CHECK-NEXT: {{^}}abcxyz{{$}}
  %small = call ptr @calloc(i32 inreg 2, i32 inreg 2)
  call ptr @strncat(ptr %small, ptr @letters, i32 3)
  %large = call ptr @realloc(ptr inreg %small, i32 inreg 100)
  %tail = call ptr @strchr(ptr @letters, i32 120)
  call ptr @strncat(ptr %large, ptr %tail, i32 50)
  call i32 @puts(ptr %large)
; CHECK-NEXT: {{^}}xyz=0x00f{{$}}
  %length = call i32 (ptr, i32, ptr, ...) @snprintf(ptr %large, i32 10, ptr @format, i32 2, ptr %tail, i32 255)
  %stream = load ptr, ptr @stdout
  call i32 @fputs(ptr inreg %large, ptr inreg %stream)
  %status = sub i32 %length, 11
  ret i32 %status
}

; DYNAMIC: s32 9
; PAST: outside the live objects of the stack
define i32 @dynamic(i32 %count) {
  %array = alloca i32, i32 %count
  %last = getelementptr i32, ptr %array, i32 4
  store i32 9, ptr %last
  %value = load i32, ptr %last
  ret i32 %value
}
