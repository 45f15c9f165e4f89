sources += files(
  'operands.c',
  'ssa.c',
  'types.c',
  'verify.c',
)
