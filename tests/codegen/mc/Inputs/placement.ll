; Variables whose section or alignment comes from an option, a pragma, a comdat or the data layout.
$shared = comdat any
$own = comdat nodeduplicate

@byte = global i8 1
@record = global { i8, i8 } { i8 1, i8 2 }
@packed = weak global <{ i8, i32 }> <{ i8 1, i32 2 }>
@records = global [2 x { i8 }] zeroinitializer
@hidden = private global i32 3
@pointer = constant ptr @hidden
@text = private unnamed_addr constant [3 x i8] c"ab\00"
@four = unnamed_addr constant i32 4
@local = thread_local global i32 5 #0

@data = global i32 6 #0
@zeros = global i32 0 #0
@fixed = constant i32 7 #0
@not_zeros = global i32 0 "data-section"="my.data"
@tentative = common global i32 0 #0

@shared = linkonce_odr global i32 0, comdat
@member = internal global i32 8, section "named", comdat($shared)
@own = global i32 9, comdat

attributes #0 = { "bss-section"="my.bss" "data-section"="my.data" "rodata-section"="my.rodata" }
