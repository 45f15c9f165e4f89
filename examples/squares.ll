@squares = constant [4 x i16] [i16 0, i16 1, i16 4, i16 9]

define i16 @square(i32 %n) {
  %slot = getelementptr i16, ptr @squares, i32 %n
  %value = load i16, ptr %slot
  ret i16 %value
}
