; Both the load and the store can use either bank.
define void @scale(ptr %p) {
  %x = load float, ptr %p
  %y = fmul float %x, 2.5
  store float %y, ptr %p
  ret void
}
