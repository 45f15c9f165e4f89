sources += files(
  'calls.c',
  'assembly.c',
  'encoding.c',
  'patterns.c',
  'processor.c',
  'rules.c',
  'runtime_rules.c',
  'select_flags.c',
  'target.c',
)
