sources += files(
  'arithmetic.c',
  'available.c',
  'branches.c',
  'combine.c',
  'conditions.c',
  'demanded.c',
  'fold.c',
  'induction.c',
)
