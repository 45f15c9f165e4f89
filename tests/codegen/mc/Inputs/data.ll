source_filename = "data.c"

@second = global i16 258
@first = global ptr @later
@between = protected global i8 1
@later = internal global [2 x i32] [i32 1, i32 -2]
@zeros = internal global [100 x i32] zeroinitializer
@common = common global i64 0
@table = constant { ptr, i32, [40 x i8], ptr } { ptr @second, i32 7, [40 x i8] zeroinitializer, ptr getelementptr (i8, ptr @later, i32 4) }
@text = private unnamed_addr constant [4 x i8] c"a\22\0A\00"
@inside = global ptr getelementptr (i8, ptr @text, i32 1)
@wide = unnamed_addr constant [2 x i16] [i16 65, i16 0]
@holes = unnamed_addr constant [3 x i8] c"\00a\00"
@pair = unnamed_addr constant i64 3, align 8
@"a \22name\22; #!" = weak hidden global ptr @absent
@r1 = global ptr @r1
@"\01raw" = global i8 2
@_license = global [4 x i8] c"GPL\00", section "license"
@quiet = global i32 0, section ".bss.quiet"
@distance = global i32 trunc (i64 sub (i64 ptrtoint (ptr @between to i64), i64 ptrtoint (ptr @second to i64)) to i32)
@local = thread_local global i32 0
@absent = extern_weak global i32
@unused = external global i32
@alias = alias i64, getelementptr (i8, ptr @later, i32 4)
@llvm.compiler.used = appending global [1 x ptr] [ptr @_license], section "llvm.metadata"
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @start, ptr null }, { i32, ptr, ptr } { i32 101, ptr @start, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

declare void @start()
