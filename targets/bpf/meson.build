sources += files(
  'calls.c',
  'patterns.c',
  'select_branches.c',
  'select_memory.c',
  'target.c',
)
