sources += files(
  'arithmetic.c',
  'combiner.c',
  'conditions.c',
  'cse.c',
  'demanded_bits.c',
  'simplify_cfg.c',
  'strength_reduction.c',
)
