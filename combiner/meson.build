sources += files(
  'build_result.c',
  'combiner.c',
  'cse.c',
  'demanded_bits.c',
  'hooks.c',
  'simplify_cfg.c',
  'strength_reduction.c',
)
