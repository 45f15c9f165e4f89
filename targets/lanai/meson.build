sources += files(
  'calls.c',
  'patterns.c',
  'select_flags.c',
  'target.c',
)
