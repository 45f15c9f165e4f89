sources += files(
  'flow.c',
  'operands.c',
  'ssa.c',
  'types.c',
  'verify.c',
)
