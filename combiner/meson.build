sources += files(
  'build_result.c',
  'combiner.c',
  'cse.c',
  'demanded_bits.c',
  'exit_tests.c',
  'hooks.c',
  'recurrences.c',
  'simplify_cfg.c',
  'strength_reduction.c',
)
