sources += files(
  'calls.c',
  'patterns.c',
  'rules.c',
  'runtime_rules.c',
  'select_flags.c',
  'target.c',
)
