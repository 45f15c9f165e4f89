; Code that names every kind of address. The names are those that an assembler could mistake.
@"r1" = global i32 40
@ll = internal global [2 x i32] [i32 1, i32 2]
@"hi there" = private constant [3 x i32] [i32 5, i32 6, i32 7]
@labels = internal constant [2 x ptr] [ptr blockaddress(@jump, %one), ptr blockaddress(@jump, %two)]
@BB0_1 = private global i32 3
@0 = internal global i32 4

declare extern_weak void @absent()

define internal i32 @"a b"(i32 inreg %x) noinline align 64 {
  %is = icmp eq i32 %x, 0
  br i1 %is, label %zero, label %other
zero:
  %three = load volatile i32, ptr @BB0_1
  ret i32 %three
other:
  %four = load volatile i32, ptr @0
  ret i32 %four
}

define private i32 @lo() noinline section "other code" {
  %two = load volatile i32, ptr getelementptr (i8, ptr @ll, i32 4)
  %six = load volatile i32, ptr getelementptr (i8, ptr @"hi there", i32 4)
  %sum = add i32 %two, %six
  ret i32 %sum
}

define weak hidden i32 @jump(i32 inreg %x) noinline align 128 {
  %slot = getelementptr ptr, ptr @labels, i32 %x
  %stored = load ptr, ptr %slot
  %is = icmp ugt i32 %x, 1
  %where = select i1 %is, ptr blockaddress(@jump, %two), ptr %stored
  indirectbr ptr %where, [label %one, label %two]
one:
  ret i32 10
two:
  ret i32 20
}

define i32 @pick(i32 inreg %x) noinline {
  switch i32 %x, label %none [
    i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %a  i32 4, label %b  i32 5, label %c  i32 6, label %a
    i32 7, label %b  i32 8, label %c  i32 9, label %a  i32 10, label %b  i32 11, label %c  i32 12, label %a  i32 13, label %b ]
a:
  %first = call i32 @lo()
  ret i32 %first
b:
  %second = call i32 @"a b"(i32 inreg 0)
  ret i32 %second
c:
  call void @absent()
  unreachable
none:
  ret i32 0
}

; 40 + 8 + 3 + 4 + 20
define i32 @main() {
  %forty = load volatile i32, ptr @"r1"
  %eight = call i32 @pick(i32 inreg 12)
  %three = call i32 @pick(i32 inreg 4)
  %four = call i32 @"a b"(i32 inreg 1)
  %twenty = call i32 @jump(i32 inreg 1)
  %a = add i32 %forty, %eight
  %b = add i32 %a, %three
  %c = add i32 %b, %four
  %d = add i32 %c, %twenty
  ret i32 %d
}
